package dev.sluice.fsm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The taking of one row: what its deeds may read, and the effects that they have made so far. */
final class Taking<F, X> {
    private final Chart<?, F, ?, X> chart;
    private final Object event;
    private final @Nullable Instant now;
    private final List<X> effects = new ArrayList<>();
    private @Nullable Set<String> started;

    Taking(Chart<?, F, ?, X> chart, Object event, @Nullable Instant now) {
        this.chart = chart;
        this.event = event;
        this.now = now;
    }

    /** Does the deeds in order, and returns the facts that they leave. */
    F run(List<Deed<F, X>> deeds, F facts) {
        F changed = facts;
        for (int i = 0; i < deeds.size(); i++) {
            changed = deeds.get(i).run(changed, this);
        }
        return changed;
    }

    Object event() {
        return event;
    }

    List<X> effects() {
        return effects;
    }

    void emit(X effect) {
        effects.add(effect);
    }

    /** An update that starts the facts afresh mustn't drop a deadline, or let a request's number be used again. */
    F keepingWaits(F before, F updated) {
        return chart.withWaits(updated, chart.waits(before));
    }

    F ask(F facts, Request<F, ?, X> request) {
        F free = cancel(facts, request.name());
        Waits waits = chart.waits(free).asking(request);
        F asked = chart.withWaits(free, waits);
        emit(request.asking(asked, waits.asked()));
        return asked;
    }

    F start(F facts, Timer<F> timer) {
        if (started == null) {
            started = new HashSet<>();
        }
        var deadline = new Waits.Deadline(timer.name(), timer.deadline(facts, Objects.requireNonNull(now)));
        Waits waits = chart.waits(facts).starting(deadline, started);
        started.add(timer.name());
        return chart.withWaits(facts, waits);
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
        return chart.withWaits(facts, chart.waits(facts).without(name));
    }
}
