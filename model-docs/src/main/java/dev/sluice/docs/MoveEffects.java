package dev.sluice.docs;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Nesting;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.Trigger;
import dev.sluice.fsm.Waits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Names the effects of taking a row in a leaf. A decision holds only their values. */
final class MoveEffects {
    private MoveEffects() {}

    /** In the machine's order: those of the places left, with their cancellations; the row's own; those of the places entered. */
    static <S extends Enum<S>> List<String> of(Machine<S, ?, ?, ?> machine, Row<S, ?, ?, ?> row, S from, Waits waits) {
        S target = row.target().orElse(null);
        if (target == null) {
            return row.effects();
        }
        Nesting<S> nesting = machine.nesting();
        S to = nesting.landing(target);
        List<S> kept = nesting.lineage(from).stream()
                .dropWhile(state -> row.sources().stream()
                        .noneMatch(source -> source.states().contains(state)))
                .filter(state -> state != target && nesting.isIn(target, state))
                .toList();
        List<Place<S>> left = crossed(machine, from, to, kept);
        Collections.reverse(left);
        List<String> effects = new ArrayList<>();
        for (Place<S> place : left) {
            effects.addAll(machine.exitEffects(place));
            for (Request<?, ?, ?> request : machine.requests()) {
                String cancel = "cancel " + request.name();
                boolean open = waits.has(request) && !answers(row, request) && !effects.contains(cancel);
                if (open && request.hasCancellation() && machine.owners(request).contains(place)) {
                    effects.add(cancel);
                }
            }
        }
        effects.addAll(row.effects());
        crossed(machine, to, from, kept).forEach(place -> effects.addAll(machine.entryEffects(place)));
        return effects;
    }

    private static boolean answers(Row<?, ?, ?, ?> row, Request<?, ?, ?> request) {
        return row.trigger() instanceof Trigger.Reply reply
                && reply.request().name().equals(request.name());
    }

    /** The places around one end of a move whose border it crosses: groups, then states from the outside in. */
    private static <S extends Enum<S>> List<Place<S>> crossed(
            Machine<S, ?, ?, ?> machine, S end, S otherEnd, List<S> kept) {
        List<Place<S>> places = new ArrayList<>();
        for (Place<S> group : machine.groups()) {
            Set<S> leaves = machine.nesting().leaves(group);
            if (leaves.contains(end) && !leaves.contains(otherEnd)) {
                places.add(group);
            }
        }
        List<S> states = new ArrayList<>(machine.nesting().lineage(end));
        states.removeAll(kept);
        Collections.reverse(states);
        states.forEach(state -> places.add(new Place.State<>(state)));
        return places;
    }
}
