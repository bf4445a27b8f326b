package dev.sluice.fsm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * How far the choice among some rows has got, given the answers of the guards asked so far. Each choice remembers where
 * its guard's two answers lead, so a step follows a short path on which no guard is asked twice.
 */
final class Choice<S extends Enum<S>, F, E, X> {
    /** Many unrelated guards have more paths than are worth keeping. The rest are worked out each time. */
    private static final int MOST_KEPT = 4096;

    private final List<Row<S, F, E, X>> rows;
    private final Map<Guard<F, E>, Boolean> answers;
    private final AtomicInteger kept;

    private final @Nullable Guard<F, E> question;
    private final @Nullable Row<S, F, E, X> winner;
    private final List<Decision.Blocked> blocked;

    // Threads may race to set these, but to equal values whose other fields are final.
    private @Nullable Choice<S, F, E, X> ifTrue;
    private @Nullable Choice<S, F, E, X> ifFalse;

    Choice(List<Row<S, F, E, X>> rows) {
        this(rows, Map.of(), new AtomicInteger());
    }

    private Choice(List<Row<S, F, E, X>> rows, Map<Guard<F, E>, Boolean> answers, AtomicInteger kept) {
        this.rows = rows;
        this.answers = answers;
        this.kept = kept;
        List<Decision.Blocked> refusals = new ArrayList<>();
        Row<S, F, E, X> open = null;
        Guard<F, E> unasked = null;
        for (Row<S, F, E, X> row : rows) {
            Guard<F, E> doubt = row.conditions().stream()
                    .filter(guard -> !answers.getOrDefault(guard, false))
                    .findFirst()
                    .orElse(null);
            if (doubt == null || !answers.containsKey(doubt)) {
                open = row;
                unasked = doubt;
                break;
            }
            refusals.add(new Decision.Blocked(row.name(), doubt.name()));
        }
        this.question = unasked;
        this.winner = unasked == null ? open : null;
        this.blocked = List.copyOf(refusals);
    }

    Decision<S, F, X> decide(S state, F facts, E event) {
        Choice<S, F, E, X> choice = this;
        while (choice.question != null) {
            choice = choice.after(choice.question, choice.question.test(facts, event));
        }
        return choice.winner == null
                ? new Decision.Refused<>(state, facts, choice.blocked)
                : choice.winner.take(state, facts, event);
    }

    private Choice<S, F, E, X> after(Guard<F, E> guard, boolean holds) {
        Choice<S, F, E, X> known = holds ? ifTrue : ifFalse;
        return known == null ? learn(guard, holds) : known;
    }

    private Choice<S, F, E, X> learn(Guard<F, E> guard, boolean holds) {
        Map<Guard<F, E>, Boolean> more = new HashMap<>(answers);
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
