package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Place;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Row;
import dev.sluice.fsm.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds out what one hop asked. */
final class Askings {
    private Askings() {}

    /** Every asking that the hop made from these facts, in order, whether or not it is still open. */
    static <S extends Enum<S>, F> List<Waits.Asking> of(
            Machine<S, F, ?, ?> machine, F before, Decision.Taken<S, F, ?> hop) {
        long earlier = machine.waits(before).asked();
        Waits waits = machine.waits(hop.facts());
        if (waits.asked() < earlier) {
            throw new IllegalStateException("'" + hop.row()
                    + "' replaces the facts' waits, so request numbers will repeat; an update must keep them");
        }
        int count = Math.toIntExact(waits.asked() - earlier);
        List<Waits.Asking> open = waits.requests().stream()
                .filter(asking -> asking.number() > earlier)
                .toList();
        if (open.size() == count) {
            return open;
        }
        // An asking that the same hop cancelled or repeated leaves nothing in the facts but a gap in the numbers.
        List<String> requests = declared(machine, hop, count);
        return IntStream.range(0, count)
                .mapToObj(i -> new Waits.Asking(requests.get(i), earlier + 1 + i))
                .toList();
    }

    /** The row asks first, then the groups that it enters, then the states that it enters, which are the innermost. */
    private static <S extends Enum<S>, F> List<String> declared(
            Machine<S, F, ?, ?> machine, Decision.Taken<S, F, ?> hop, int count) {
        Optional<? extends Row<S, F, ?, ?>> row = machine.row(hop);
        List<String> requests =
                new ArrayList<>(asked(machine, row.map(Row::effects).orElse(List.of())));
        for (Place<S> group : machine.groups()) {
            Set<S> members = machine.nesting().leaves(group);
            if (members.contains(hop.to()) && (row.isEmpty() || !members.contains(hop.from()))) {
                requests.addAll(asked(machine, machine.entryEffects(group)));
            }
        }
        List<String> byStates = new ArrayList<>();
        for (S state : machine.nesting().lineage(hop.to())) {
            byStates.addAll(0, asked(machine, machine.entryEffects(new Place.State<>(state))));
        }
        requests.addAll(byStates.subList(byStates.size() - (count - requests.size()), byStates.size()));
        return requests;
    }

    private static List<String> asked(Machine<?, ?, ?, ?> machine, List<String> effects) {
        return effects.stream()
                .flatMap(effect ->
                        machine.requests().stream().map(Request::name).filter(name -> effect.equals("ask " + name)))
                .toList();
    }
}
