package dev.sluice.fsm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The taking of one row: what its deeds may read, and the effects that they have made so far. */
final class Taking<F, X> {
    private final Chart<?, F, ?, X> chart;
    private final Object event;
    private final Moment moment;
    private final List<X> effects = new ArrayList<>();
    private List<Decision.Asked<F, X>> asked = List.of();

    Taking(Chart<?, F, ?, X> chart, Object event, Moment moment) {
        this.chart = chart;
        this.event = event;
        this.moment = moment;
    }

    /** Does the deeds in order, and returns all that came of them. */
    <S> Decision.Taken<S, F, X> take(String row, S from, S to, List<Deed<F, X>> deeds, F facts) {
        F changed = facts;
        for (int i = 0; i < deeds.size(); i++) {
            changed = deeds.get(i).run(changed, this);
        }
        return new Decision.Taken<>(row, from, to, changed, effects, asked, List.of());
    }

    Object event() {
        return event;
    }

    void emit(X effect) {
        effects.add(effect);
    }

    /** An update that starts the facts afresh mustn't drop a deadline, or let a request's number be used again. */
    F keepingWaits(F before, F updated) {
        return chart.withWaits(updated, chart.waits(before));
    }

    F ask(F facts, Request<F, ?, X> request, @Nullable Emit<F, Object, X> emit) {
        F cancelled = cancel(facts, request.name());
        F free = emit == null ? cancelled : keepingWaits(cancelled, emit.note(cancelled, event));
        Waits waits = chart.waits(free).asking(request);
        F asking = chart.withWaits(free, waits);
        X effect = emit == null ? request.asking(asking, waits.asked()) : emit.make(asking, event);
        emit(effect);
        asked = Stream.concat(
                        asked.stream(), Stream.of(new Decision.Asked<>(request.name(), waits.asked(), asking, effect)))
                .toList();
        return asking;
    }

    F start(F facts, Timer<F> timer, @Nullable BiFunction<F, Object, Instant> deadline) {
        Instant due = deadline == null ? timer.deadline(facts, moment.now) : deadline.apply(facts, event);
        return chart.withWaits(facts, moment.starting(timer, due, chart.waits(facts)));
    }

    F cancel(F facts, String name) {
        Request<F, ?, X> request = chart.requests.get(name);
        if (request != null) {
            OptionalLong open = chart.waits(facts).number(request);
            open.ifPresent(number -> request.cancelling(facts, number).ifPresent(this::emit));
        }
        return end(facts, name);
    }

    F end(F facts, String name) {
        Waits waits = chart.waits(facts);
        Waits rest = waits.without(name);
        return rest.equals(waits) ? facts : chart.withWaits(facts, rest);
    }
}
