package dev.sluice.fsm;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An effect whose reply the machine awaits. Each asking gets a new number. The request is open until a row takes its
 * reply, or until it is cancelled: by leaving its owner, by asking it again, or by a row.
 *
 * @param <F> the facts it reads
 * @param <R> the event that answers it
 * @param <X> the effects
 */
public final class Request<F, R, X> extends Wait {
    /** Makes an effect from the facts and the number of one asking. It must be pure. */
    @FunctionalInterface
    public interface Recipe<F, X> {
        X make(F facts, long number);
    }

    private final Recipe<F, X> asking;
    private final @Nullable Recipe<F, X> cancelling;
    private final Class<R> replyType;
    private final @Nullable ToLongFunction<? super R> quoted;

    /** The fields, from the inside out, through which parts have given it its facts. */
    final List<Field<?, ?>> path;

    private Request(
            String name,
            Object origin,
            List<Field<?, ?>> path,
            Recipe<F, X> asking,
            @Nullable Recipe<F, X> cancelling,
            Class<R> replyType,
            @Nullable ToLongFunction<? super R> quoted) {
        super(name, origin);
        this.path = path;
        this.asking = Objects.requireNonNull(asking);
        this.cancelling = cancelling;
        this.replyType = Objects.requireNonNull(replyType);
        this.quoted = quoted;
    }

    /** Starts a request that emits this effect. */
    public static <F, X> Builder<F, X> of(String name, Recipe<F, X> asking) {
        return new Builder<>(name, asking, null);
    }

    /** Starts a request with no effect of its own, for one that is asked in several ways: see {@link Emit#asking}. */
    public static <F, X> Builder<F, X> named(String name) {
        return of(name, (facts, number) -> {
            throw new IllegalStateException(
                    "request '" + name + "' has no effect of its own: emit one that is asking it");
        });
    }

    /** A request that needs its reply. */
    public static final class Builder<F, X> {
        private final String name;
        private final Recipe<F, X> asking;
        private final @Nullable Recipe<F, X> cancelling;

        private Builder(String name, Recipe<F, X> asking, @Nullable Recipe<F, X> cancelling) {
            this.name = name;
            this.asking = asking;
            this.cancelling = cancelling;
        }

        /** The effect to emit if the request ends without its reply. By default there is none. */
        public Builder<F, X> cancelledBy(Recipe<F, X> effect) {
            return new Builder<>(name, asking, Objects.requireNonNull(effect));
        }

        /** The reply is an event of this type that quotes the number of the open asking. */
        public <R> Request<F, R, X> answeredBy(Class<R> type, ToLongFunction<? super R> number) {
            return new Request<>(
                    name, new Object(), List.of(), asking, cancelling, type, Objects.requireNonNull(number));
        }

        /** The reply is any event of this type, so a late reply to an earlier asking counts too. That suits a read. */
        public <R> Request<F, R, X> answeredByAny(Class<R> type) {
            return new Request<>(name, new Object(), List.of(), asking, cancelling, type, null);
        }
    }

    public Class<R> replyType() {
        return replyType;
    }

    /** Whether it emits an effect when it is cancelled. */
    public boolean hasCancellation() {
        return cancelling != null;
    }

    /** How a refusal names the condition that a reply must meet. */
    String awaiting() {
        return name() + " awaits this reply";
    }

    boolean isNumbered() {
        return quoted != null;
    }

    boolean isAnsweredBy(Object event, Waits waits) {
        OptionalLong open = waits.number(this);
        return open.isPresent()
                && replyType.isInstance(event)
                && (quoted == null || quoted.applyAsLong(replyType.cast(event)) == open.getAsLong());
    }

    X asking(F facts, long number) {
        return asking.make(facts, number);
    }

    Optional<X> cancelling(F facts, long number) {
        return cancelling == null ? Optional.empty() : Optional.of(cancelling.make(facts, number));
    }

    <G> Request<G, R, X> over(Field<G, F> field) {
        Recipe<F, X> cancel = cancelling;
        return new Request<>(
                name(),
                origin,
                Stream.concat(path.stream(), Stream.<Field<?, ?>>of(field)).toList(),
                (whole, number) -> asking.make(field.get(whole), number),
                cancel == null ? null : (whole, number) -> cancel.make(field.get(whole), number),
                replyType,
                quoted);
    }
}
