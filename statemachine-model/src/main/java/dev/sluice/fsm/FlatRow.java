package dev.sluice.fsm;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of the flat table: a row in one leaf, with all that is left, done and entered on its way. */
record FlatRow<S extends Enum<S>, F, E, X>(Row<S, F, E, X> row, S from, S to, List<Deed<F, X>> deeds) {
    Decision.Taken<S, F, X> take(Chart<S, F, E, X> chart, F facts, Object event, @Nullable Instant now) {
        Taking<F, X> taking = new Taking<>(chart, event, now);
        return new Decision.Taken<>(row.name(), from, to, taking.run(deeds, facts), taking.effects());
    }
}
