package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * How far the choice among some rows has got, given the answers of the guards asked so far. Each choice remembers where
 * its guard's two answers lead, so a step follows a short path on which no guard is asked twice. A plain loop over
 * the rows takes over twice as long.
 */
final class Choice<S extends Enum<S>, F, E, X> {
    /** Many unrelated guards have more paths than are worth keeping. The rest are worked out each time. */
    private static final int MOST_KEPT = 4096;

    private final List<FlatRow<S, F, E, X>> rows;
    private final Map<Guard<F, Object>, Boolean> answers;
    private final AtomicInteger kept;

    private final @Nullable Guard<F, Object> question;
    private final @Nullable FlatRow<S, F, E, X> winner;
    private final List<Decision.Blocked> blocked;

    // Threads may race to set these, but to equal values whose other fields are final.
    private @Nullable Choice<S, F, E, X> ifTrue;
    private @Nullable Choice<S, F, E, X> ifFalse;

    Choice(List<FlatRow<S, F, E, X>> rows) {
        this(rows, Map.of(), new AtomicInteger());
    }

    private Choice(List<FlatRow<S, F, E, X>> rows, Map<Guard<F, Object>, Boolean> answers, AtomicInteger kept) {
        this.rows = rows;
        this.answers = answers;
        this.kept = kept;
        List<Decision.Blocked> refusals = new ArrayList<>();
        FlatRow<S, F, E, X> open = null;
        Guard<F, Object> unasked = null;
        for (FlatRow<S, F, E, X> row : rows) {
            Guard<F, Object> doubt = row.conditions().stream()
                    .filter(guard -> !answers.getOrDefault(guard, false))
                    .findFirst()
                    .orElse(null);
            if (doubt == null || !answers.containsKey(doubt)) {
                open = row;
                unasked = doubt;
                break;
            }
            refusals.add(new Decision.Blocked(row.row().name(), doubt.name()));
        }
        this.question = unasked;
        this.winner = unasked == null ? open : null;
        this.blocked = List.copyOf(refusals);
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    Decision<S, F, X> decide(Chart<S, F, E, X> chart, S state, F facts, Object event, Moment moment) {
        Choice<S, F, E, X> choice = this;
        while (choice.question != null) {
            choice = choice.after(choice.question, choice.question.test(facts, event));
        }
        return choice.winner == null
                ? new Decision.Refused<>(state, facts, choice.blocked)
                : choice.winner.take(chart, facts, event, moment);
    }

    private Choice<S, F, E, X> after(Guard<F, Object> guard, boolean holds) {
        Choice<S, F, E, X> known = holds ? ifTrue : ifFalse;
        return known == null ? learn(guard, holds) : known;
    }

    private Choice<S, F, E, X> learn(Guard<F, Object> guard, boolean holds) {
        Map<Guard<F, Object>, Boolean> more = new HashMap<>(answers);
        more.put(guard, holds);
        Choice<S, F, E, X> next = new Choice<>(rows, more, kept);
        if (kept.get() < MOST_KEPT) {
            kept.incrementAndGet();
            if (holds) {
                ifTrue = next;
            } else {
                ifFalse = next;
            }
        }
        return next;
    }
}
