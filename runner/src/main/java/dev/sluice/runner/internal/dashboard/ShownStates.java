package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Transition;
import dev.sluice.workflow.Workflow;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A journal names the machine's own steps, of which the lifecycle has several to each state that people are shown. */
record ShownStates(Map<String, String> stateByStep) {
    static <S extends Enum<S>> ShownStates of(Workflow<S, ?> workflow) {
        return new ShownStates(workflow.machine().states().stream()
                .collect(Collectors.toMap(step -> step.name().toLowerCase(Locale.ROOT), workflow::stateName)));
    }

    /** The same entry, from one shown state to another. */
    Transition shown(Transition entry) {
        return Transition.builder()
                .from(entry)
                .fromState(stateByStep.getOrDefault(entry.fromState(), entry.fromState()))
                .toState(stateByStep.getOrDefault(entry.toState(), entry.toState()))
                .build();
    }
}
