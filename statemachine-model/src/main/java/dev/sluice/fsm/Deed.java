package dev.sluice.fsm;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that a row, an entry or an exit does. */
sealed interface Deed<F, X> {
    F run(F facts, Taking<F, X> taking);

    /** The same deed, done to one field of larger facts. */
    <G> Deed<G, X> over(Field<G, F> field);

    /** Empty for a deed that diagrams don't show. */
    default Optional<String> label() {
        return Optional.empty();
    }

    /** The request that it asks or the timer that it starts. */
    default Optional<Wait> begins() {
        return Optional.empty();
    }

    static List<String> labels(List<? extends Deed<?, ?>> deeds) {
        return deeds.stream().flatMap(deed -> deed.label().stream()).toList();
    }

    /** A declaration's updates all come before its effects, wherever they stand among them. */
    static <F, X> List<Deed<F, X>> updatesFirst(List<Deed<F, X>> deeds) {
        return Stream.concat(
                        deeds.stream().filter(deed -> deed instanceof Update),
                        deeds.stream().filter(deed -> !(deed instanceof Update)))
                .toList();
    }

    record Update<F, X>(BiFunction<F, Object, F> update) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            return taking.keepingWaits(facts, update.apply(facts, taking.event()));
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            return new Update<>(field.updating(update));
        }
    }

    record Send<F, X>(Emit<F, Object, X> emit) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            F noted = taking.keepingWaits(facts, emit.note(facts, taking.event()));
            taking.emit(emit.make(noted, taking.event()));
            return noted;
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            return new Send<>(emit.over(field));
        }

        @Override
        public Optional<String> label() {
            return Optional.of(emit.name());
        }
    }

    /** The effect is the request's own, unless one is given. */
    record Ask<F, X>(Request<F, ?, X> request, @Nullable Emit<F, Object, X> emit) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            return taking.ask(facts, request, emit);
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            return new Ask<>(request.over(field), emit == null ? null : emit.over(field));
        }

        @Override
        public Optional<String> label() {
            return Optional.of(emit == null ? "ask " + request.name() : emit.name());
        }

        @Override
        public Optional<Wait> begins() {
            return Optional.of(request);
        }
    }

    /** The deadline is the timer's own, unless one is given. */
    record Start<F, X>(Timer<F> timer, @Nullable BiFunction<F, Object, Instant> deadline) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            return taking.start(facts, timer, deadline);
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            BiFunction<F, Object, Instant> own = deadline;
            return new Start<>(
                    timer.over(field), own == null ? null : (whole, event) -> own.apply(field.get(whole), event));
        }

        @Override
        public Optional<String> label() {
            return timer.isRowsOwn() ? Optional.empty() : Optional.of("start " + timer.label());
        }

        @Override
        public Optional<Wait> begins() {
            return Optional.of(timer);
        }
    }

    /** Ends a wait before its time, with the cancellation if it has one. */
    record Cancel<F, X>(Wait target, boolean byLeaving) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            return taking.cancel(facts, target.name());
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            return new Cancel<>(target, byLeaving);
        }

        @Override
        public Optional<String> label() {
            return byLeaving ? Optional.empty() : Optional.of("cancel " + target.name());
        }
    }

    /** Ends a wait whose reply or time has come. */
    record End<F, X>(Wait target) implements Deed<F, X> {
        @Override
        public F run(F facts, Taking<F, X> taking) {
            return taking.end(facts, target.name());
        }

        @Override
        public <G> Deed<G, X> over(Field<G, F> field) {
            return new End<>(target);
        }
    }
}
