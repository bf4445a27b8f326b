package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One line of the flat table: a row in one leaf, with all that is left, done and entered on its way. */
record FlatRow<S extends Enum<S>, F, E, X>(
        Row<S, F, E, X> row, S from, S to, List<Guard<F, Object>> conditions, List<Deed<F, X>> deeds) {
    Decision.Taken<S, F, X> take(Chart<S, F, E, X> chart, F facts, Object event, Moment moment) {
        return new Taking<>(chart, event, moment).take(row.name(), from, to, deeds, facts);
    }

    /** Whether an asking that was open before it is over afterwards. */
    boolean closes(Request<?, ?, ?> request) {
        return row.ends(request)
                || deeds.stream()
                        .anyMatch(deed -> deed instanceof Deed.Cancel<F, X> cancel
                                && cancel.target().name().equals(request.name()));
    }

    /** Whether nothing can keep the machine from taking it, once the rows ahead of it have been tried. */
    boolean isInevitable() {
        return row.trigger() instanceof Trigger.Eventless && conditions.isEmpty();
    }

    /** The declared deeds' names, and those of the cancellations that follow from leaving or from asking again. */
    List<String> effects(Collection<? extends Request<?, ?, ?>> requests, Waits waits) {
        Set<String> cancellable = requests.stream()
                .filter(request -> request.hasCancellation() && waits.has(request))
                .map(Request::name)
                .collect(Collectors.toCollection(HashSet::new));
        List<String> names = new ArrayList<>();
        for (Deed<F, X> deed : deeds) {
            if (deed instanceof Deed.End<F, X> end) {
                cancellable.remove(end.target().name());
            } else if (deed instanceof Deed.Cancel<F, X> cancel
                    && cancellable.remove(cancel.target().name())
                    && cancel.byLeaving()) {
                names.add("cancel " + cancel.target());
            } else if (deed instanceof Deed.Ask<F, X> ask
                    && cancellable.remove(ask.request().name())) {
                names.add("cancel " + ask.request());
            }
            deed.label().ifPresent(names::add);
        }
        return names;
    }
}
