package dev.sluice.runner.internal.dashboard;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Row;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A workflow's states as people are shown them. Several of the machine's states may share one name. A ticket is never in
 * a parent or a group alone, so their rows count for each state in them.
 *
 * @param tones of each shown state, in the machine's order
 * @param moves each change of shown state, with the names of the rows that make it
 */
record ShownStates(Map<String, String> byStoredName, Map<String, Tone> tones, Map<Move, Set<String>> moves) {
    record Move(String from, String to) {}

    static <S extends Enum<S>, F extends TicketFacts<F>> ShownStates of(Workflow<S, F> workflow) {
        Machine<S, F, ?, ?> machine = workflow.machine();
        ShownStates shown = new ShownStates(new HashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
        for (S state : machine.states()) {
            String name = workflow.stateName(state);
            // A phase may depend on the facts, and with a new ticket's any step may seem to want a slot.
            Tone tone = Tone.of(workflow.phase(state, workflow.initialFacts()), false);
            shown.byStoredName.put(state.name().toLowerCase(Locale.ROOT), name);
            shown.tones.putIfAbsent(name, tone == Tone.QUEUED && state != machine.initial() ? Tone.WORKING : tone);
            for (Row<S, F, ?, ?> row : machine.rows(state)) {
                String to = workflow.stateName(
                        row.target().map(machine.nesting()::landing).orElse(state));
                if (!to.equals(name)) {
                    shown.moves
                            .computeIfAbsent(new Move(name, to), move -> new LinkedHashSet<>())
                            .add(row.name());
                }
            }
        }
        return shown;
    }

    /** A journal may name a state that the workflow has since lost. */
    Tone tone(String state) {
        return tones.getOrDefault(state, Tone.WORKING);
    }

    /** The same entry, from one shown state to another. */
    Transition shown(Transition entry) {
        return Transition.builder()
                .from(entry)
                .fromState(byStoredName.getOrDefault(entry.fromState(), entry.fromState()))
                .toState(byStoredName.getOrDefault(entry.toState(), entry.toState()))
                .build();
    }
}
