package dev.sluice.fsm.check;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.fsm.Waits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plays a machine against an environment, one step at a time, with the machine's timers and the replies to its requests.
 * The checker and random walks are built on it. It is an immutable value, and a step holds all that the next one needs.
 * An exception from the machine reaches the caller.
 *
 * @param <S> the states
 * @param <F> the facts
 * @param <E> the events
 * @param <X> the effects
 * @param <W> the world
 */
public final class Player<S extends Enum<S>, F, E, X, W> {
    /** The environment's key, or the situation without its request numbers, and what else decides the future. */
    private record Key(Object situation, List<?> requests, List<?> timers, List<?> replies) {}

    private final Machine<S, F, E, X> machine;
    private final F facts;
    private final Environment<S, F, E, X, W> environment;
    private final Answerers<S, F, E, X> replies;
    private final TimerOrder timers;
    private final boolean hasRequests;
    private final boolean hasWaits;

    private Player(
            Machine<S, F, E, X> machine,
            F facts,
            Environment<S, F, E, X, W> environment,
            Answerers<S, F, E, X> replies,
            TimerOrder timers) {
        this.machine = machine;
        this.facts = facts;
        this.environment = environment;
        this.replies = replies;
        this.timers = timers;
        this.hasRequests = !machine.requests().isEmpty();
        this.hasWaits = hasRequests || !machine.timers().isEmpty();
    }

    /** Plays the machine from these facts, in an environment where nothing happens. */
    public static <S extends Enum<S>, F, E, X> Player<S, F, E, X, ?> of(Machine<S, F, E, X> machine, F facts) {
        return new Player<>(
                machine,
                facts,
                Environment.<S, F, E, X>of(List.of()),
                new Answerers<>(machine),
                new TimerOrder(machine.timers(), Tick.NO_TIME));
    }

    /** Plays against this environment instead. */
    public <V> Player<S, F, E, X, V> against(Environment<S, F, E, X, V> other) {
        return new Player<>(machine, facts, other, replies, timers);
    }

    /** See {@link Checker#answering}. */
    public <R extends E> Player<S, F, E, X, W> answering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> answers) {
        return new Player<>(machine, facts, environment, replies.with(request, answers, true), timers);
    }

    /** See {@link Checker#alwaysAnswering}. */
    public <R extends E> Player<S, F, E, X, W> alwaysAnswering(
            Request<?, R, ?> request, Request.Recipe<F, List<? extends R>> answers) {
        return new Player<>(machine, facts, environment, replies.with(request, answers, false), timers);
    }

    /** See {@link Checker#ignoringTime}. */
    public Player<S, F, E, X, W> ignoringTime() {
        return new Player<>(machine, facts, environment, replies, new TimerOrder(machine.timers(), Instant.EPOCH));
    }

    /** Starts the machine. If that does nothing, the step has no decision and the environment isn't told. */
    public Step<S, F, E, X, W> start() {
        W world = environment.initialWorld();
        SearchPoint<S, F, E, W> unstarted =
                new SearchPoint<>(new Situation<>(machine.initial(), facts, world), List.of());
        Decision.Taken<S, F, X> start = machine.start(facts, time(world));
        boolean idle = start.hops().size() == 1
                && start.effects().isEmpty()
                && start.facts().equals(facts);
        return step(unstarted, Action.starting(world), idle ? null : start);
    }

    /** What can happen after this step: replies in time, the environment's actions, timers, late replies, then losses. */
    public List<Action<E, W>> actions(Step<S, F, E, X, W> last) {
        return actions(last.position());
    }

    /** Plays one of those actions, or any that an environment could make. */
    public Step<S, F, E, X, W> play(Step<S, F, E, X, W> last, Action<E, W> action) {
        return play(last.position(), action);
    }

    List<Action<E, W>> actions(SearchPoint<S, F, E, W> position) {
        Situation<S, F, W> now = position.situation();
        if (!hasWaits) {
            return environment.actions(now);
        }
        Waits waits = machine.waits(now.facts());
        Instant clock = environment.now(now.world());
        List<Action<E, W>> firings = timers.mayFire(waits, clock).stream()
                .map(timer -> Action.<E, W>firing(timer, now.world()))
                .toList();
        if (timers.mustFire(waits, clock)) {
            return firings;
        }
        List<Action<E, W>> actions = new ArrayList<>(replies.inTime(position.underWay(), now.world()));
        actions.addAll(environment.actions(now));
        actions.addAll(firings);
        actions.addAll(replies.lateOrLost(position.underWay(), now.world()));
        return actions;
    }

    Step<S, F, E, X, W> play(SearchPoint<S, F, E, W> position, Action<E, W> action) {
        return step(position, action, decide(position.situation(), action));
    }

    /** The key is the situation itself exactly if nothing is left out of that. */
    Object key(SearchPoint<S, F, E, W> position) {
        Situation<S, F, W> now = position.situation();
        Object key = environment.key(now);
        if (!hasWaits || (key == now && !hasRequests)) {
            return key;
        }
        Waits waits = machine.waits(now.facts());
        return new Key(
                key == now ? new Situation<>(now.state(), replies.unnumbered(now.facts()), now.world()) : key,
                waits.requests().stream().map(Waits.Asking::request).sorted().toList(),
                timers.key(waits, environment.now(now.world()), environment::timeKey),
                position.underWay().stream()
                        .map(asked -> asked.key(reply -> environment.replyKey(now, reply)))
                        .toList());
    }

    Machine<S, F, E, X> machine() {
        return machine;
    }

    String describe(X effect) {
        return environment.describe(effect);
    }

    /** The names of the requests that only the environment can answer. */
    List<String> requestsLeftToEnvironment() {
        return machine.requests().stream()
                .map(Request::name)
                .filter(request -> !replies.answers(request))
                .toList();
    }

    /** Whether a timer is due after this step, so that no event can come before it. */
    public boolean mustFire(Step<S, F, E, X, W> last) {
        return timers.mustFire(
                machine.waits(last.after().facts()),
                environment.now(last.after().world()));
    }

    private Instant time(W world) {
        return timers.timeFor(environment.now(world));
    }

    private TimerOrder.Passage passage(Situation<S, F, W> before, Action<E, W> action, Situation<S, F, W> after) {
        return hasWaits
                ? timers.passage(
                        machine.waits(before.facts()),
                        machine.waits(after.facts()),
                        action,
                        environment.now(before.world()))
                : TimerOrder.Passage.NONE;
    }

    private @Nullable Decision<S, F, X> decide(Situation<S, F, W> now, Action<E, W> action) {
        String timer = action.timer();
        if (timer != null) {
            return machine.fire(now.state(), now.facts(), timer, time(action.world()));
        }
        E event = action.event().orElse(null);
        return event == null ? null : machine.step(now.state(), now.facts(), event, time(action.world()));
    }

    private Step<S, F, E, X, W> step(
            SearchPoint<S, F, E, W> from, Action<E, W> action, @Nullable Decision<S, F, X> decision) {
        Situation<S, F, W> before = from.situation();
        List<Answerers.Asked<E>> underWay = Answerers.without(from.underWay(), action.asked());
        if (!(decision instanceof Decision.Taken<S, F, X> taken)) {
            Situation<S, F, W> after = new Situation<>(before.state(), before.facts(), action.world());
            return new Step<>(
                    from,
                    action,
                    decision,
                    List.of(),
                    new SearchPoint<>(after, underWay),
                    passage(before, action, after));
        }
        Situation<S, F, W> after =
                new Situation<>(taken.state(), taken.facts(), environment.react(action.world(), taken));
        List<Decision.Taken<S, F, X>> hops = taken.hops();
        boolean opensWithRow =
                action.event().isPresent() || machine.row(hops.get(0)).isPresent();
        return new Step<>(
                from,
                action,
                taken,
                opensWithRow ? hops : hops.subList(1, hops.size()),
                new SearchPoint<>(after, replies.after(underWay, taken)),
                passage(before, action, after));
    }
}
