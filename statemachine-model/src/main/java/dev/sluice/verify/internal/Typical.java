package dev.sluice.verify.internal;

import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Situation;
import dev.sluice.workflow.TicketFacts;
import java.util.Map;
import java.util.TreeMap;

/** Finds facts that a ticket really has in each state. */
public final class Typical {
    private Typical() {}

    /** For each state, the situation with the fewest upsets in which the ticket waits there and the board agrees. */
    public static <S extends Enum<S>, F extends TicketFacts<F>> Map<S, Situation<S, F, World>> situations(
            Scenario<S, F> scenario) {
        Map<S, Situation<S, F, World>> best = new TreeMap<>();
        Checker.of(scenario.machine(), scenario.model().workflow().initialFacts(), scenario.environment())
                .always("collect", now -> {
                    if (waits(now)) {
                        best.merge(
                                now.state(),
                                now,
                                (known, next) -> oddity(next.world()) < oddity(known.world()) ? next : known);
                    }
                    return true;
                })
                .run();
        return best;
    }

    private static int oddity(World world) {
        return world.forgeQueue.size() - 10 * world.upsetsLeft;
    }

    private static boolean waits(Situation<?, ? extends TicketFacts<?>, World> now) {
        return now.world().ingested
                && !now.world().gone
                && now.facts().card().move().isEmpty();
    }
}
