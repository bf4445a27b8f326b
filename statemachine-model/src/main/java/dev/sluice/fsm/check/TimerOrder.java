package dev.sluice.fsm.check;

import dev.sluice.fsm.Tick;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Says which running timers may fire next. If the environment has a clock, that is the first one due. If it has none, any
 * amount of time may pass between two steps, so it is any that no other is sure to come before.
 */
final class TimerOrder {
    /** What one step shows of time: whether it waited for a timer or started one, and which ran on through it. */
    record Passage(boolean waited, boolean startsTimer, Set<String> untouched) {
        static final Passage NONE = new Passage(false, false, Set.of());
    }

    /** The rank counts the machine's fixed delays that are shorter, which orders it against timers yet to start. */
    private record Running(String timer, long rank, List<String> dueBefore) {}

    private final Set<String> absolute;
    private final List<Duration> fixedDelays;

    /** The time that a machine is given in an environment with no clock. */
    private final Instant standstill;

    TimerOrder(List<? extends Timer<?>> timers, Instant standstill) {
        this.absolute =
                timers.stream().filter(Timer::isAbsolute).map(Timer::name).collect(Collectors.toUnmodifiableSet());
        this.fixedDelays =
                timers.stream().flatMap(timer -> timer.delay().stream()).toList();
        this.standstill = standstill;
    }

    Instant timeFor(Instant clock) {
        return clock.equals(Tick.NO_TIME) ? standstill : clock;
    }

    List<String> mayFire(Waits waits, Instant clock) {
        if (!clock.equals(Tick.NO_TIME)) {
            return waits.next().filter(next -> isDue(next, clock)).map(Waits.Deadline::timer).stream()
                    .toList();
        }
        return running(waits).stream()
                .filter(running -> running.dueBefore().isEmpty())
                .map(Running::timer)
                .toList();
    }

    /** Whether a timer is sure to be due, so that a running machine would fire it before it took any event. */
    boolean mustFire(Waits waits, Instant clock) {
        return waits.timers().stream().anyMatch(deadline -> isDue(deadline, clock));
    }

    /** What decides how the running timers will fire, in terms that don't grow as time passes. */
    List<?> key(Waits waits, Instant clock, Function<Duration, Object> timeKey) {
        return clock.equals(Tick.NO_TIME)
                ? List.of(running(waits), mustFire(waits, clock))
                : waits.timers().stream()
                        .map(deadline ->
                                List.of(deadline.timer(), timeKey.apply(Duration.between(clock, deadline.at()))))
                        .toList();
    }

    /** With no clock a timer that starts again gets an equal deadline, so only identity shows that it ran on. */
    @SuppressWarnings("ReferenceEquality")
    Passage passage(Waits before, Waits after, Action<?, ?> action, Instant clock) {
        boolean waited = before.timers().stream()
                .anyMatch(deadline -> Objects.equals(deadline.timer(), action.timer())
                        && !absolute.contains(deadline.timer())
                        && !isDue(deadline, clock));
        Set<String> untouched = after.timers().stream()
                .filter(deadline -> before.timers().stream().anyMatch(earlier -> earlier == deadline))
                .map(Waits.Deadline::timer)
                .collect(Collectors.toUnmodifiableSet());
        return new Passage(waited, untouched.size() < after.timers().size(), untouched);
    }

    private boolean isDue(Waits.Deadline deadline, Instant clock) {
        boolean unknown = clock.equals(Tick.NO_TIME) && absolute.contains(deadline.timer());
        return !unknown && !deadline.at().isAfter(timeFor(clock));
    }

    private List<Running> running(Waits waits) {
        List<Waits.Deadline> timers = waits.timers();
        List<Running> running = new ArrayList<>();
        for (int i = 0; i < timers.size(); i++) {
            List<String> dueBefore = new ArrayList<>();
            for (int other = 0; other < timers.size(); other++) {
                if (isDueBefore(timers.get(other), timers.get(i), other < i)) {
                    dueBefore.add(timers.get(other).timer());
                }
            }
            running.add(new Running(timers.get(i).timer(), rank(timers.get(i)), dueBefore));
        }
        return running;
    }

    private long rank(Waits.Deadline deadline) {
        return absolute.contains(deadline.timer())
                ? 0
                : fixedDelays.stream()
                        .filter(delay -> standstill.plus(delay).isBefore(deadline.at()))
                        .count();
    }

    /** A relative timer really started at an unknown time, so only the order of starting bounds its deadline. */
    private boolean isDueBefore(Waits.Deadline one, Waits.Deadline other, boolean startedFirst) {
        boolean isAbsolute = absolute.contains(one.timer());
        if (isAbsolute != absolute.contains(other.timer())) {
            return false;
        }
        if (isAbsolute && !standstill.equals(Tick.NO_TIME)) {
            // Either deadline may have been worked out from the made-up time.
            return false;
        }
        return startedFirst
                ? !one.at().isAfter(other.at())
                : isAbsolute && one.at().isBefore(other.at());
    }
}
