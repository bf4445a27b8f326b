package dev.sluice.fsm;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A deadline that is stored in the facts. A row or an entry starts it, and rows declared {@code after} it are tried once
 * when it is due.
 *
 * @param <F> the facts it reads when it starts
 */
public final class Timer<F> extends Wait {
    private static final Object ROWS_OWN = new Object();

    private final @Nullable Duration delay;
    private final boolean absolute;
    private final BiFunction<F, Instant, Instant> deadline;

    private Timer(
            String name,
            Object origin,
            @Nullable Duration delay,
            boolean absolute,
            BiFunction<F, Instant, Instant> deadline) {
        super(name, origin);
        this.delay = delay;
        this.absolute = absolute;
        this.deadline = deadline;
    }

    /** A timer that is due this long after it starts. */
    public static <F> Timer<F> of(String name, Duration delay) {
        return fixed(name, new Object(), delay);
    }

    /** A timer whose delay depends on the facts, as a back-off does. The function must be pure. */
    public static <F> Timer<F> of(String name, Function<? super F, Duration> delay) {
        Objects.requireNonNull(delay);
        return new Timer<>(name, new Object(), null, false, (facts, now) -> now.plus(delay.apply(facts)));
    }

    /** A timer that is due at a time which the facts hold when it starts. The function must be pure. */
    public static <F> Timer<F> until(String name, Function<? super F, Instant> time) {
        Objects.requireNonNull(time);
        return new Timer<>(name, new Object(), null, true, (facts, now) -> time.apply(facts));
    }

    /** A timer with no deadline of its own, since each row that starts it gives one. */
    public static <F> Timer<F> named(String name) {
        return until(name, facts -> {
            throw new IllegalStateException("timer '" + name + "' has no deadline of its own: give one to start(…)");
        });
    }

    /** The timer of a row declared {@code after} a duration. */
    static <F> Timer<F> ofRow(String row, Duration delay) {
        return fixed(row, ROWS_OWN, delay);
    }

    private static <F> Timer<F> fixed(String name, Object origin, Duration delay) {
        if (delay.isNegative()) {
            throw new IllegalArgumentException("timer '" + name + "' has the negative delay " + delay);
        }
        return new Timer<>(name, origin, delay, false, (facts, now) -> now.plus(delay));
    }

    /** The delay, if it is always the same. */
    public Optional<Duration> delay() {
        return Optional.ofNullable(delay);
    }

    /** Whether it was made with {@link #until}, so that its deadline doesn't depend on when it starts. */
    public boolean isAbsolute() {
        return absolute;
    }

    boolean isRowsOwn() {
        return origin.equals(ROWS_OWN);
    }

    String label() {
        if (delay == null) {
            return name();
        }
        String length = delay.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
        return isRowsOwn() ? length : name() + " (" + length + ")";
    }

    Instant deadline(F facts, Instant now) {
        return deadline.apply(facts, now);
    }

    <G> Timer<G> over(Field<G, F> field) {
        return new Timer<>(name(), origin, delay, absolute, (whole, now) -> deadline(field.get(whole), now));
    }
}
