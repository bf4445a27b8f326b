package dev.sluice.fsm.check;

import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says which running timer is sure to be due before which, when any amount of time may pass between two steps. */
final class TimerOrder {
    private record Running(String timer, List<String> dueBefore) {}

    private final Set<String> absolute;

    TimerOrder(List<? extends Timer<?>> timers) {
        this.absolute =
                timers.stream().filter(Timer::isAbsolute).map(Timer::name).collect(Collectors.toUnmodifiableSet());
    }

    List<String> mayFire(Waits waits) {
        return running(waits).stream()
                .filter(running -> running.dueBefore().isEmpty())
                .map(Running::timer)
                .toList();
    }

    /** The running timers and their order, without the deadlines. */
    List<?> key(Waits waits) {
        return running(waits);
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
            running.add(new Running(timers.get(i).timer(), dueBefore));
        }
        return running;
    }

    /** A relative timer really started at an unknown time, so only the order of starting bounds its deadline. */
    private boolean isDueBefore(Waits.Deadline one, Waits.Deadline other, boolean startedFirst) {
        boolean isAbsolute = absolute.contains(one.timer());
        if (isAbsolute != absolute.contains(other.timer())) {
            return false;
        }
        return startedFirst
                ? !one.at().isAfter(other.at())
                : isAbsolute && one.at().isBefore(other.at());
    }
}
