package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stands in for the services that answer a machine's requests. It knows a request by its name, as a part's needs. */
final class Answerers<S extends Enum<S>, F, E, X> {
    private static final long ANY_NUMBER = 1;

    /** Two, so that what a late reply does is seen to happen twice. */
    private static final int MOST_LATE = 2;

    /**
     * An asking whose reply is under way.
     *
     * @param late whether the asking has ended
     * @param unnumbered the replies as they would be if every asking had the same number
     */
    record Asked<E>(String request, long number, boolean late, boolean mayBeLost, List<E> replies, List<E> unnumbered) {
        Asked<E> given(Waits waits) {
            boolean ended = !waits.requests().contains(new Waits.Asking(request, number));
            return new Asked<>(request, number, ended, mayBeLost, replies, unnumbered);
        }

        Object key(Function<E, Object> replyKey) {
            return List.of(request, late, unnumbered.stream().map(replyKey).toList());
        }
    }

    private record Service<F, E>(Request.Recipe<F, List<E>> replies, boolean mayLose) {}

    private final Machine<S, F, E, X> machine;
    private final Map<String, Service<F, E>> services;

    Answerers(Machine<S, F, E, X> machine) {
        this(machine, Map.of());
    }

    private Answerers(Machine<S, F, E, X> machine, Map<String, Service<F, E>> services) {
        this.machine = machine;
        this.services = services;
    }

    <R extends E> Answerers<S, F, E, X> with(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> replies, boolean mayLose) {
        if (machine.requests().stream().noneMatch(asked -> asked.name().equals(request.name()))) {
            throw new IllegalArgumentException(
                    "machine '" + machine + "' asks no request '" + request + "', only " + machine.requests());
        }
        Map<String, Service<F, E>> more = new HashMap<>(services);
        Service<F, E> service = new Service<>((facts, number) -> List.copyOf(replies.make(facts, number)), mayLose);
        if (more.put(request.name(), service) != null) {
            throw new IllegalArgumentException("the replies to request '" + request + "' are given twice");
        }
        return new Answerers<>(machine, more);
    }

    boolean answers(String request) {
        return services.containsKey(request);
    }

    <W> List<Action<E, W>> inTime(List<Asked<E>> underWay, W world) {
        return underWay.stream()
                .filter(asked -> !asked.late())
                .flatMap(asked -> asked.replies().stream().map(reply -> Action.replying(asked, reply, world)))
                .toList();
    }

    <W> List<Action<E, W>> lateOrLost(List<Asked<E>> underWay, W world) {
        List<Action<E, W>> actions = new ArrayList<>();
        underWay.stream()
                .filter(Asked::late)
                .forEach(asked ->
                        asked.replies().forEach(reply -> actions.add(Action.replyingLate(asked, reply, world))));
        underWay.stream().filter(Asked::mayBeLost).forEach(asked -> actions.add(Action.neverReplying(asked, world)));
        return actions;
    }

    static <E> List<Asked<E>> without(List<Asked<E>> underWay, @Nullable Asked<E> over) {
        return over == null
                ? underWay
                : underWay.stream().filter(asked -> !asked.equals(over)).toList();
    }

    /** What is under way after a decision. Only a request's latest late replies stay, or there would be no end of them. */
    List<Asked<E>> after(List<Asked<E>> underWay, Decision.Taken<S, F, X> taken) {
        if (services.isEmpty()) {
            return underWay;
        }
        List<Asked<E>> all = new ArrayList<>(underWay);
        for (Decision.Asked<F, X> asking : taken.asked()) {
            Service<F, E> service = services.get(asking.request());
            if (service != null) {
                all.add(asked(service, asking));
            }
        }
        Waits waits = machine.waits(taken.facts());
        all.replaceAll(asked -> asked.given(waits));
        return all.stream()
                .filter(asked -> !asked.late()
                        || all.stream().filter(other -> replaces(other, asked)).count() < MOST_LATE)
                .sorted(Comparator.<Asked<E>, String>comparing(Asked::request).thenComparing(Asked::number))
                .toList();
    }

    /** The facts as they would be if every asking had the same number. */
    F unnumbered(F facts) {
        Waits waits = machine.waits(facts);
        List<Waits.Asking> open = waits.requests().stream()
                .map(asking -> new Waits.Asking(asking.request(), ANY_NUMBER))
                .sorted(Comparator.comparing(Waits.Asking::request))
                .toList();
        return machine.withWaits(facts, new Waits(ANY_NUMBER, open, waits.timers()));
    }

    private Asked<E> asked(Service<F, E> service, Decision.Asked<F, X> asking) {
        F facts = asking.facts();
        List<E> replies = service.replies().make(facts, asking.number());
        if (replies.isEmpty()) {
            throw new IllegalStateException("no reply is given for request '" + asking.request() + "' with " + facts);
        }
        List<E> unnumbered = service.replies().make(unnumbered(facts), ANY_NUMBER);
        return new Asked<>(asking.request(), asking.number(), false, service.mayLose(), replies, unnumbered);
    }

    private static boolean replaces(Asked<?> newer, Asked<?> older) {
        return newer.late() && newer.request().equals(older.request()) && newer.number() > older.number();
    }
}
