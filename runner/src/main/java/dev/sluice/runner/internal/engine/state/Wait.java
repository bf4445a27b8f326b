package dev.sluice.runner.internal.engine.state;

import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.internal.Prose;

/**
 * Why a ticket isn't moving.
 *
 * @param words complete "it waits for", and name no command or button
 */
public record Wait(Kind kind, String words) {
    /** What would end the wait. */
    public enum Kind {
        /** Time, or other work. */
        PASSES,
        /** The operator who paused Sluice, who needs no reminder. */
        PAUSE,
        PERSON
    }

    public static Wait passing(String words) {
        return new Wait(Kind.PASSES, words);
    }

    public static Wait onPerson(String words) {
        return new Wait(Kind.PERSON, words);
    }

    /** For something that only a person can mend. */
    public static Wait onFault(String fault) {
        return onPerson("a person, because " + fault);
    }

    public static Wait during(Outage outage) {
        return switch (outage.kind()) {
            case UNAUTHORIZED, AGENT_UNUSABLE, BAD_TICKET, BAD_CONFIGURATION, NO_WORKER ->
                onFault(Holds.describe(outage));
            case RATE_LIMITED, AGENT_QUOTA, DAY_BUDGET ->
                passing("a limit to end at " + Prose.time(outage.until()) + ", because " + outage.reason());
            case DOWN -> passing("an outage to end: " + Holds.describe(outage));
        };
    }

    public boolean needsPerson() {
        return kind == Kind.PERSON;
    }

    public Wait saying(String other) {
        return new Wait(kind, other);
    }
}
