package dev.sluice.fsm.xstate;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.xstate.Statechart.Action;
import dev.sluice.fsm.xstate.Statechart.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A machine with another exit rule. Leaving a state only notes it, and the row then does the exits that the rule gives. */
final class RuledExits<S extends Enum<S>> extends SluiceChart<S> {
    enum Rule {
        INNERMOST_FIRST,
        OUTERMOST_FIRST,
        PARENT_LEFT_BETWEEN_CHILDREN
    }

    private final Rule rule;

    RuledExits(Statechart chart, Rule rule) {
        super(chart);
        this.rule = rule;
    }

    @Override
    void declareExit(MachineBuilder<S, Facts, Object, Effect> builder, State state) {
        builder.onExit(constant(state.name()))
                .update((facts, event) -> facts.withLeft(Stream.concat(facts.left().stream(), Stream.of(state.name()))
                        .toList()));
    }

    @Override
    void declareRowAction(MachineBuilder<S, Facts, Object, Effect>.Then<?> then, Action action) {
        then.emit(Emit.<Facts, Effect>onFacts("exits", facts -> exitEffects(facts)))
                .emit(Emit.<Facts, Object, Effect>noted(
                        action.name(),
                        (facts, event) -> facts.withCounters(action.apply(afterExits(facts)))
                                .withLeft(List.of()),
                        (facts, event) -> new Said(List.of(action.effect(facts.counters())))));
    }

    private Said exitEffects(Facts facts) {
        List<String> lines = new ArrayList<>();
        List<Integer> counters = facts.counters();
        for (Action exit : exits(facts)) {
            counters = exit.apply(counters);
            lines.add(exit.effect(counters));
        }
        return new Said(lines);
    }

    private List<Integer> afterExits(Facts facts) {
        List<Integer> counters = facts.counters();
        for (Action exit : exits(facts)) {
            counters = exit.apply(counters);
        }
        return counters;
    }

    private List<Action> exits(Facts facts) {
        List<String> left = new ArrayList<>(facts.left());
        if (rule == Rule.OUTERMOST_FIRST) {
            Collections.reverse(left);
        } else if (rule == Rule.PARENT_LEFT_BETWEEN_CHILDREN && !left.isEmpty()) {
            chart.lineage(left.get(left.size() - 1)).stream().skip(1).limit(1).forEach(left::add);
        }
        return left.stream()
                .flatMap(state -> chart.state(state).exit().stream())
                .toList();
    }
}
