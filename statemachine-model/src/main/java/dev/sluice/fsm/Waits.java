package dev.sluice.fsm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A machine's open requests and running timers. It is one field of the facts, and is stored with them. Start it as
 * {@link #NONE}. Only the machine changes it: what an update puts there is ignored.
 *
 * @param asked the number of the latest asking, of any request
 * @param timers in the order in which they started; those that one decision started, by their deadlines
 */
public record Waits(long asked, List<Asking> requests, List<Deadline> timers) {
    public static final Waits NONE = new Waits(0, List.of(), List.of());

    /** The request of this name awaits the reply to this number. */
    public record Asking(String request, long number) {
        public Asking {
            Objects.requireNonNull(request, "request");
        }
    }

    /** The timer of this name is due at this time. */
    public record Deadline(String timer, Instant at) {
        public Deadline {
            Objects.requireNonNull(timer, "timer");
            Objects.requireNonNull(at, "at");
        }
    }

    public Waits {
        requests = List.copyOf(requests);
        timers = List.copyOf(timers);
    }

    /** Whether the request is open, or the timer running. */
    public boolean has(Wait wait) {
        return wait instanceof Timer<?> timer
                ? deadline(timer).isPresent()
                : number((Request<?, ?, ?>) wait).isPresent();
    }

    /** The number that the request's reply must quote, if the request is open. */
    public OptionalLong number(Request<?, ?, ?> request) {
        for (Asking asking : requests) {
            if (asking.request().equals(request.name())) {
                return OptionalLong.of(asking.number());
            }
        }
        return OptionalLong.empty();
    }

    /** When the timer is due, if it is running. */
    public Optional<Instant> deadline(Timer<?> timer) {
        return timers.stream()
                .filter(deadline -> deadline.timer().equals(timer.name()))
                .map(Deadline::at)
                .findFirst();
    }

    /** The timer that is due first. Of equals, it is the one that started first. */
    public Optional<Deadline> next() {
        return timers.stream().reduce((first, other) -> other.at().isBefore(first.at()) ? other : first);
    }

    /** Throws {@link IllegalArgumentException} for waits that no machine would have written. */
    void requireConsistent() {
        Set<String> names = new HashSet<>();
        Stream.concat(requests.stream().map(Asking::request), timers.stream().map(Deadline::timer))
                .filter(name -> !names.add(name))
                .forEach(name -> {
                    throw new IllegalArgumentException("the waits hold '" + name + "' twice");
                });
        for (Asking open : requests) {
            if (open.number() > asked) {
                throw new IllegalArgumentException("request '" + open.request() + "' has number " + open.number()
                        + ", which would be used again, since 'asked' is only " + asked);
            }
        }
    }

    Waits asking(Request<?, ?, ?> request) {
        Asking asking = new Asking(request.name(), asked + 1);
        return new Waits(
                asking.number(),
                Stream.concat(requests.stream(), Stream.of(asking)).toList(),
                timers);
    }

    /** Adds the deadline last, but ahead of any later one among the timers that start {@code together} with it. */
    Waits starting(Deadline deadline, Set<String> together) {
        List<Deadline> running = new ArrayList<>(without(deadline.timer()).timers);
        int at = running.size();
        while (at > 0
                && together.contains(running.get(at - 1).timer())
                && running.get(at - 1).at().isAfter(deadline.at())) {
            at--;
        }
        running.add(at, deadline);
        return new Waits(asked, requests, running);
    }

    Waits without(String name) {
        return new Waits(
                asked,
                requests.stream().filter(open -> !open.request().equals(name)).toList(),
                timers.stream().filter(running -> !running.timer().equals(name)).toList());
    }
}
