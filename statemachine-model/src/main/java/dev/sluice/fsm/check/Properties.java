package dev.sluice.fsm.check;

import dev.sluice.fsm.check.Sample.Exit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The kinds of property that a {@link Checker} offers. */
final class Properties {
    private static final int NONE = -1;
    private static final int STEPS_THAT_SHOW_A_CYCLE = 5_000;

    private Properties() {}

    static final class Always<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Situation<S, F, W>> condition;
        private int broken = NONE;
        private @Nullable Trace sampled;

        Always(Predicate<Situation<S, F, W>> condition) {
            this.condition = condition;
        }

        @Override
        public void reached(int id, Situation<S, F, W> situation) {
            if (broken == NONE && !condition.test(situation)) {
                broken = id;
            }
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            if (!condition.test(sample.situation())) {
                sample.note(name, "is broken");
                if (broken == NONE && sampled == null) {
                    sampled = sample.route().trace();
                    sample.markAsNews();
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            Trace trace = broken == NONE ? sampled : search.routeTo(broken).trace();
            return Result.unless(name, Optional.ofNullable(trace), search.proves());
        }
    }

    static final class EveryStep<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Step<S, F, E, X, W>> condition;
        private @Nullable Function<Search<S, F, E, X, W>, Playthrough<S, F, E, X, W>> broken;

        EveryStep(Predicate<Step<S, F, E, X, W>> condition) {
            this.condition = condition;
        }

        @Override
        public void started(Step<S, F, E, X, W> start) {
            if (!condition.test(start)) {
                broken = search -> search.routeTo(0);
            }
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (broken == null && !condition.test(step)) {
                broken = search -> search.routeThrough(edge);
            }
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            for (Exit<S, F, E, X, W> exit : sample.exits()) {
                if (!condition.test(exit.step())) {
                    sample.note(name, "is broken by", List.of(), exit);
                    if (broken == null) {
                        broken = search -> exit.route();
                        sample.markAsNews();
                    }
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unless(
                    name,
                    Optional.ofNullable(broken).map(route -> route.apply(search).trace()),
                    search.proves());
        }
    }

    static final class Sometimes<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Situation<S, F, W>> condition;
        private boolean seen;

        Sometimes(Predicate<Situation<S, F, W>> condition) {
            this.condition = condition;
        }

        @Override
        public void reached(int id, Situation<S, F, W> situation) {
            seen = seen || condition.test(situation);
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            if (condition.test(sample.situation())) {
                sample.note(name, "is met");
                if (!seen) {
                    seen = true;
                    sample.markAsNews();
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unlessMissing(name, seen ? List.of() : List.of("such a situation"), search.proves());
        }
    }

    static final class Covers<S extends Enum<S>, F, E, X, W, T> implements Property<S, F, E, X, W> {
        private final Set<T> wanted;
        private final Set<T> missing;
        private final Function<Step<S, F, E, X, W>, T> view;

        Covers(List<T> wanted, Function<Step<S, F, E, X, W>, T> view) {
            this.wanted = new LinkedHashSet<>(wanted);
            this.missing = new LinkedHashSet<>(wanted);
            this.view = view;
        }

        @Override
        public void started(Step<S, F, E, X, W> start) {
            missing.remove(view.apply(start));
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (!missing.isEmpty()) {
                missing.remove(view.apply(step));
            }
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            for (Exit<S, F, E, X, W> exit : sample.exits()) {
                T value = view.apply(exit.step());
                if (wanted.contains(value)) {
                    sample.note(name, "gets one of its values from", value, exit);
                }
                if (missing.remove(value)) {
                    sample.markAsNews();
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unlessMissing(name, missing, search.proves());
        }
    }

    /** Wherever no step {@code among} these leads on, the goal is met. */
    static final class RestsOnly<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Step<S, F, E, X, W>> among;
        private final Predicate<Situation<S, F, W>> goal;
        private int lastLeft = NONE;
        private int stuck = NONE;
        private @Nullable Trace sampled;

        RestsOnly(Predicate<Step<S, F, E, X, W>> among, Predicate<Situation<S, F, W>> goal) {
            this.among = among;
            this.goal = goal;
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (lastLeft != edge.from() && edge.to() != edge.from() && among.test(step)) {
                lastLeft = edge.from();
            }
        }

        @Override
        public void expanded(int id, Situation<S, F, W> situation) {
            if (stuck == NONE && lastLeft != id && !goal.test(situation)) {
                stuck = id;
            }
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            if (sample.exits().stream().noneMatch(exit -> !exit.keepsKey() && among.test(exit.step()))
                    && !goal.test(sample.situation())) {
                sample.note(name, "finds no way on");
                if (sampled == null && isReallyStuck(sample)) {
                    sampled = sample.route().trace();
                    sample.markAsNews();
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            boolean found = stuck != NONE && (search.trustsKey() || isReallyStuck(search.look(search.routeTo(stuck))));
            return Result.unless(
                    name, Optional.ofNullable(found ? search.routeTo(stuck).trace() : sampled), search.proves());
        }

        /** A step that changes only what the key hides looks like rest, but may lead on. */
        private boolean isReallyStuck(Sample<S, F, E, X, W> sample) {
            return sample.exits().stream().noneMatch(exit -> !exit.step().changesNothing() && among.test(exit.step()));
        }
    }

    static final class NoCycle<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Step<S, F, E, X, W>> among;
        private final Predicate<Step<S, F, E, X, W>> costly;
        private final Subgraph subgraph = new Subgraph();

        NoCycle(Predicate<Step<S, F, E, X, W>> among, Predicate<Step<S, F, E, X, W>> costly) {
            this.among = among;
            this.costly = costly;
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (among.test(step)) {
                subgraph.add(edge, costly.test(step), step.passage());
            }
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            sample.exits().forEach(exit -> sampled(name, sample, exit));
        }

        void sampled(String name, Sample<S, F, E, X, W> sample, Exit<S, F, E, X, W> exit) {
            if (among.test(exit.step())) {
                if (costly.test(exit.step())) {
                    sample.note(name, "forbids a cycle through", exit.key(), exit);
                } else if (!exit.keepsKey()) {
                    sample.note(name, "follows", exit.key(), exit);
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            Optional<List<Edge>> cycle = subgraph.markedCycle(search.size())
                    .filter(edges -> search.trustsKey() || reallyRepeats(edges, search));
            return Result.unless(name, cycle.map(search::traceAround), search.proves());
        }

        /** A cycle of keys that hide something may end after some laps, so it is played round and round. */
        private boolean reallyRepeats(List<Edge> cycle, Search<S, F, E, X, W> search) {
            List<Sample<S, F, E, X, W>> lap = cycle.stream()
                    .map(edge -> search.look(search.routeThrough(edge)))
                    .toList();
            Playthrough<S, F, E, X, W> route = search.routeTo(cycle.get(0).from());
            for (int i = 0; i < STEPS_THAT_SHOW_A_CYCLE; i++) {
                Sample<S, F, E, X, W> next = lap.get(i % lap.size());
                boolean opening = i % lap.size() == 0;
                Optional<Exit<S, F, E, X, W>> onward = search.look(route).exits().stream()
                        .filter(exit -> exit.key().equals(next.key())
                                && exit.step().rows().equals(next.route().last().rows())
                                && among.test(exit.step())
                                && (!opening || costly.test(exit.step())))
                        .findFirst();
                if (onward.isEmpty()) {
                    return false;
                }
                route = onward.get().route();
            }
            return true;
        }
    }

    static final class Settles<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final RestsOnly<S, F, E, X, W> rests;
        private final NoCycle<S, F, E, X, W> ends;

        Settles(Predicate<Step<S, F, E, X, W>> calm, Predicate<Situation<S, F, W>> goal) {
            this.rests = new RestsOnly<>(calm, goal);
            this.ends = new NoCycle<>(calm, step -> true);
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (edge.to() != edge.from() || !step.effects().isEmpty()) {
                rests.stepped(edge, step);
                ends.stepped(edge, step);
            }
        }

        @Override
        public void expanded(int id, Situation<S, F, W> situation) {
            rests.expanded(id, situation);
        }

        @Override
        public void sampled(String name, Sample<S, F, E, X, W> sample) {
            rests.sampled(name, sample);
            for (Exit<S, F, E, X, W> exit : sample.exits()) {
                if (!exit.keepsKey() || !exit.step().effects().isEmpty()) {
                    ends.sampled(name, sample, exit);
                }
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            Result ending = ends.judge(name, search);
            return ending.outcome() == Result.Outcome.FAILS ? ending : rests.judge(name, search);
        }
    }
}
