package dev.sluice.workflow.internal;

import dev.sluice.fsm.Guard;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.Commanded;
import java.util.Locale;

/** Guards on an operator's order. */
public final class CommandRules {
    private CommandRules() {}

    public static Guard<Object, Commanded> says(Command command) {
        return Guard.of(
                "operator says " + command.name().toLowerCase(Locale.ROOT),
                (facts, order) -> order.command() == command);
    }
}
