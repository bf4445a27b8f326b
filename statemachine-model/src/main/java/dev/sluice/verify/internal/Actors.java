package dev.sluice.verify.internal;

import java.util.Set;

/** Who acts. An action's actor tells whether it is a person's step, a fault, or the ordinary course of things. */
final class Actors {
    static final String PERSON = "person";

    static final String ENGINE = "engine";
    static final String BOARD = "board";
    static final String FORGE = "forge";
    static final String AGENT = "agent";
    static final String CLOCK = "clock";

    static final String BAD_BOARD = "faulty board";
    static final String BAD_FORGE = "faulty forge";
    static final String SLOW_SERVICE = "slow service";
    static final String BAD_AGENT = "faulty agent";

    private static final Set<String> CALM = Set.of(ENGINE, BOARD, FORGE, AGENT, CLOCK);

    private Actors() {}

    static boolean isCalm(String actor) {
        return CALM.contains(actor);
    }
}
