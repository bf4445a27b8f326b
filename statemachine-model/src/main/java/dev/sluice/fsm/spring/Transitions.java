package dev.sluice.fsm.spring;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import java.util.LinkedHashSet;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.action.Action;
import org.springframework.statemachine.config.StateMachineBuilder;
import org.springframework.statemachine.config.builders.StateMachineTransitionConfigurer;
import org.springframework.statemachine.guard.Guard;

/** Declares a machine's flat table to Spring. Final states aren't Spring's end states, since rows may still stay in them. */
final class Transitions {
    private Transitions() {}

    static <S extends Enum<S>> StateMachine<S, String> build(
            Machine<S, ?, ?, ?> machine, Guard<S, String> guard, Action<S, String> action) {
        StateMachineBuilder.Builder<S, String> builder = StateMachineBuilder.builder();
        try {
            builder.configureConfiguration().withConfiguration().machineId(machine.name());
            builder.configureStates()
                    .withStates()
                    .initial(machine.initial())
                    .states(new LinkedHashSet<>(machine.states()));
            for (Row<S, ?, ?, ?> row : machine.rows()) {
                for (S from : row.from()) {
                    S to = row.target().map(machine.nesting()::landing).orElse(from);
                    declare(builder.configureTransitions(), row, from, to, guard, action);
                }
            }
        } catch (Exception e) {
            throw new IllegalStateException("Spring refused machine '" + machine + "'", e);
        }
        return builder.build();
    }

    private static <S extends Enum<S>> void declare(
            StateMachineTransitionConfigurer<S, String> transitions,
            Row<S, ?, ?, ?> row,
            S from,
            S to,
            Guard<S, String> guard,
            Action<S, String> action)
            throws Exception {
        if (to == from) {
            transitions
                    .withInternal()
                    .source(from)
                    .event(row.name())
                    .name(row.name())
                    .guard(guard)
                    .action(action);
        } else {
            transitions
                    .withExternal()
                    .source(from)
                    .target(to)
                    .event(row.name())
                    .name(row.name())
                    .guard(guard)
                    .action(action);
        }
    }
}
