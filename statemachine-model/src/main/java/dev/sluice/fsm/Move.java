package dev.sluice.fsm;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of the flat table: a row in one leaf, with all that is left, done and entered on its way. */
record Move<S extends Enum<S>, F, E, X>(Row<S, F, E, X> row, S from, S to, List<Deed<F, X>> deeds) {
    Decision.Taken<S, F, X> take(Chart<S, F, E, X> chart, F facts, Object event, @Nullable Instant now) {
        Turn<F, X> turn = new Turn<>(chart, event, now);
        return new Decision.Taken<>(row.name(), from, to, turn.run(deeds, facts), turn.effects());
    }
}
