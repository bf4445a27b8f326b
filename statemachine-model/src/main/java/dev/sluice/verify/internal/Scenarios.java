package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Scenario.UNLIMITED;
import static dev.sluice.verify.internal.Trouble.*;

import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.WorkflowProvider;
import dev.sluice.workflow.internal.Providers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The searches that {@code sluice check} makes. Every trouble together, without limit, is too large to search. So each
 * machine meets every trouble a few times, which finds how they interact, and some troubles for ever, which finds loops.
 */
public final class Scenarios {
    private static final List<Duration> SOON = List.of(Timers.MOMENT);

    private static final Set<Trouble> PEOPLE = EnumSet.of(MOVES, STALE_READS, PULL_REQUESTS);
    private static final Set<Trouble> SERVICES = EnumSet.of(LATE_WRITES, STALE_READS, DYING_JOBS, VERDICTS, REFUSALS);
    private static final Set<Trouble> WORK = EnumSet.of(DYING_JOBS, VERDICTS, LIMITS, CHECKS, BASE_CHANGES);
    private static final Set<Trouble> HASTY = EnumSet.of(MOVES, HASTE);
    private static final Set<Trouble> HOLDS = EnumSet.of(BARRED_COMMITS, ORDERS, LIMITS, CHECKS);
    private static final Set<Trouble> LAGGING = EnumSet.of(UNDATED_CARDS, DELETIONS, DYING_JOBS);
    private static final Set<Trouble> COSTS = EnumSet.of(LIMITS, LATE_COSTS);
    private static final Set<Trouble> REVIEWS = EnumSet.of(VERDICTS, PULL_REQUESTS, EDITS, DYING_JOBS, ORDERS);

    private Scenarios() {}

    /**
     * Small caps, so that each is reached in a few steps. A local board has no limit on resumes and no late writes. It
     * stands in wherever neither is searched, because the key then doesn't count resumes.
     */
    private static Policy.Builder caps(Set<Trouble> troubles) {
        return Policy.builder()
                .localBoard(!troubles.contains(HASTE) && !troubles.contains(LATE_WRITES))
                .maxRounds(2)
                .maxRetries(1)
                .maxDefers(2)
                .maxChangedLines(100)
                .requiredChecks(List.of("build"))
                .budget(Budget.builder().tokensPerTicket(JobActions.BUDGET).build())
                .deferDelay(Timers.MOMENT)
                .rateLimitDelays(SOON)
                .schemaInvalidDelays(SOON)
                .timeoutDelays(SOON)
                .networkDelays(SOON);
    }

    public static Scenario<Status, PipelineFacts> pipeline(boolean obey, Set<Trouble> troubles, int upsets) {
        return new Scenario<>(
                humanMoves(obey),
                new PipelineModel(caps(troubles).obeyHumanMoves(obey).build()),
                troubles,
                upsets);
    }

    static Scenario<Step, LifecycleFacts> lifecycle(boolean watch, Set<Trouble> troubles, int upsets) {
        return new Scenario<>(
                watch ? "deploy watched" : "no deploy watch",
                new LifecycleModel(caps(troubles).watchDeploys(watch).build()),
                troubles,
                upsets);
    }

    /** Every search of Sluice's own workflows, with {@code deeper} more upsets in those that limit them. Each takes about ten times as long. */
    public static List<Scenario<?, ?>> all(int deeper) {
        Set<Trouble> base = EnumSet.of(MOVING_BASE, CHECKS);
        Set<Trouble> queue = EnumSet.of(MERGE_QUEUE, MOVING_BASE);
        Set<Trouble> aroundQueue = EnumSet.of(MERGE_QUEUE, PULL_REQUESTS, RACES, ORDERS, EDITS);
        Policy withALens = caps(REVIEWS).addLenses("own").build();
        List<Scenario<?, ?>> all = new ArrayList<>();
        // The largest come first, so that the others run beside them.
        all.add(lifecycle(true, USUAL, 2 + deeper));
        all.add(lifecycle(false, USUAL, 2 + deeper));
        all.add(lifecycle(true, PEOPLE, UNLIMITED));
        all.add(lifecycle(true, SERVICES, UNLIMITED));
        all.add(lifecycle(true, WORK, UNLIMITED));
        all.add(lifecycle(false, HASTY, UNLIMITED));
        all.add(lifecycle(false, HOLDS, 3 + deeper));
        all.add(lifecycle(false, LAGGING, UNLIMITED));
        all.add(lifecycle(true, COSTS, 2 + deeper));
        all.add(lifecycle(false, base, UNLIMITED));
        all.add(lifecycle(false, EnumSet.of(MOVING_BASE, ORDERS), 3 + deeper));
        all.add(lifecycle(false, EnumSet.of(DYING_JOBS, VERDICTS, ORDERS), 3 + deeper));
        all.add(lifecycle(false, queue, UNLIMITED));
        all.add(lifecycle(false, aroundQueue, 3 + deeper));
        all.add(new Scenario<>("a lens of the project's", new LifecycleModel(withALens), REVIEWS, 2 + deeper));
        for (boolean obey : List.of(false, true)) {
            all.add(pipeline(obey, USUAL, 2 + deeper));
            all.add(pipeline(obey, PEOPLE, UNLIMITED));
            all.add(pipeline(obey, SERVICES, UNLIMITED));
            all.add(new Scenario<>(
                    humanMoves(obey) + ", three rounds",
                    new PipelineModel(
                            caps(WORK).obeyHumanMoves(obey).maxRounds(3).build()),
                    WORK,
                    UNLIMITED));
            all.add(pipeline(obey, HASTY, UNLIMITED));
            all.add(pipeline(obey, HOLDS, 4 + deeper));
            all.add(pipeline(obey, EnumSet.of(LIMITS, CHECKS, PULL_REQUESTS), 4 + deeper));
            all.add(pipeline(obey, EnumSet.of(BASE_CHANGES, REFUSALS, ORDERS), 3 + deeper));
            all.add(pipeline(obey, LAGGING, UNLIMITED));
            all.add(pipeline(obey, COSTS, 2 + deeper));
            all.add(pipeline(obey, base, UNLIMITED));
        }
        all.add(new Scenario<>("a lens of the project's", new PipelineModel(withALens), REVIEWS, 4 + deeper));
        return all;
    }

    /** The searches for any other workflow of the kit. */
    public static List<Scenario<?, ?>> of(WorkflowProvider provider, int deeper) {
        // Only the lifecycle has lanes.
        Set<Trouble> usual = EnumSet.copyOf(USUAL);
        usual.remove(LANES);
        Set<Trouble> decisions = EnumSet.of(ORDERS, VERDICTS, PULL_REQUESTS, EDITS, BASE_CHANGES);
        List<Scenario<?, ?>> all =
                new ArrayList<>(List.of(plain(provider, usual, 3 + deeper), plain(provider, decisions, 5 + deeper)));
        // A workflow may wait for an order, and would then get no further without.
        Stream.of(PEOPLE, SERVICES, WORK, HASTY, HOLDS, LAGGING, COSTS).forEach(troubles -> {
            Set<Trouble> withOrders = EnumSet.of(ORDERS);
            withOrders.addAll(troubles);
            all.add(plain(provider, withOrders, UNLIMITED));
        });
        return all;
    }

    private static Scenario<?, ?> plain(WorkflowProvider provider, Set<Trouble> troubles, int upsets) {
        Policy policy = caps(troubles).build();
        return new Scenario<>(
                "as declared", new PlainModel<>(policy, Providers.declare(provider, policy)), troubles, upsets);
    }

    private static String humanMoves(boolean obey) {
        return "humanMoves: " + (obey ? "obey" : "record");
    }
}
