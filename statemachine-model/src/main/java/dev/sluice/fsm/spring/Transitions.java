package dev.sluice.fsm.spring;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import java.util.LinkedHashSet;
import org.springframework.statemachine.StateMachine;
import org.springframework.statemachine.action.Action;
import org.springframework.statemachine.config.StateMachineBuilder;
import org.springframework.statemachine.config.configurers.TransitionConfigurer;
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
                    TransitionConfigurer<?, S, String> transition = to == from
                            ? builder.configureTransitions().withInternal()
                            : builder.configureTransitions().withExternal().target(to);
                    transition.source(from);
                    transition.event(row.name());
                    transition.name(row.name());
                    transition.guard(guard);
                    transition.action(action);
                }
            }
        } catch (Exception e) {
            throw new IllegalStateException("Spring refused machine '" + machine + "'", e);
        }
        return builder.build();
    }
}
