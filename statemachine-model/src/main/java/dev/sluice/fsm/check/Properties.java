package dev.sluice.fsm.check;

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

    private Properties() {}

    static final class Always<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Situation<S, F, W>> condition;
        private int broken = NONE;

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
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unless(
                    name, broken == NONE ? Optional.empty() : Optional.of(search.traceTo(broken)), search.complete());
        }
    }

    static final class EveryStep<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Step<S, F, E, X, W>> condition;
        private @Nullable Edge broken;

        EveryStep(Predicate<Step<S, F, E, X, W>> condition) {
            this.condition = condition;
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (broken == null && !condition.test(step)) {
                broken = edge;
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unless(name, Optional.ofNullable(broken).map(search::traceThrough), search.complete());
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
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unlessMissing(name, seen ? List.of() : List.of("such a situation"), search.complete());
        }
    }

    static final class Covers<S extends Enum<S>, F, E, X, W, T> implements Property<S, F, E, X, W> {
        private final Set<T> missing;
        private final Function<Step<S, F, E, X, W>, T> view;

        Covers(List<T> wanted, Function<Step<S, F, E, X, W>, T> view) {
            this.missing = new LinkedHashSet<>(wanted);
            this.view = view;
        }

        @Override
        public void stepped(Edge edge, Step<S, F, E, X, W> step) {
            if (!missing.isEmpty()) {
                missing.remove(view.apply(step));
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unlessMissing(name, missing, search.complete());
        }
    }

    /** Wherever no step {@code among} these leads on, the goal is met. */
    static final class RestsOnly<S extends Enum<S>, F, E, X, W> implements Property<S, F, E, X, W> {
        private final Predicate<Step<S, F, E, X, W>> among;
        private final Predicate<Situation<S, F, W>> goal;
        private int lastLeft = NONE;
        private int stuck = NONE;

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
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unless(
                    name, stuck == NONE ? Optional.empty() : Optional.of(search.traceTo(stuck)), search.complete());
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
                subgraph.add(edge, costly.test(step));
            }
        }

        @Override
        public Result judge(String name, Search<S, F, E, X, W> search) {
            return Result.unless(name, subgraph.markedCycle(search.size()).map(search::traceAround), search.complete());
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
        public Result judge(String name, Search<S, F, E, X, W> search) {
            Result ending = ends.judge(name, search);
            return ending.outcome() == Result.Outcome.FAILS ? ending : rests.judge(name, search);
        }
    }
}
