package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Trouble.BARRED_COMMITS;
import static dev.sluice.verify.internal.Trouble.BASE_CHANGES;
import static dev.sluice.verify.internal.Trouble.CHECKS;
import static dev.sluice.verify.internal.Trouble.DYING_JOBS;
import static dev.sluice.verify.internal.Trouble.EDITS;
import static dev.sluice.verify.internal.Trouble.HASTE;
import static dev.sluice.verify.internal.Trouble.LATE_WRITES;
import static dev.sluice.verify.internal.Trouble.LIMITS;
import static dev.sluice.verify.internal.Trouble.MERGE_QUEUE;
import static dev.sluice.verify.internal.Trouble.MOVES;
import static dev.sluice.verify.internal.Trouble.MOVING_BASE;
import static dev.sluice.verify.internal.Trouble.ORDERS;
import static dev.sluice.verify.internal.Trouble.PULL_REQUESTS;
import static dev.sluice.verify.internal.Trouble.RACES;
import static dev.sluice.verify.internal.Trouble.REFUSALS;
import static dev.sluice.verify.internal.Trouble.STALE_READS;
import static dev.sluice.verify.internal.Trouble.UNDATED_CARDS;
import static dev.sluice.verify.internal.Trouble.VERDICTS;

import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The searches that {@code sluice check} makes. Every trouble together, without limit, is too large to search. So each
 * machine meets every trouble a few times, which finds how they interact, and some troubles for ever, which finds loops.
 */
public final class Scenarios {
    private static final List<Duration> SOON = List.of(Timers.MOMENT);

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

    public static Scenario<Step, LifecycleFacts> lifecycle(boolean watch, Set<Trouble> troubles, int upsets) {
        return new Scenario<>(
                watch ? "deploy watched" : "no deploy watch",
                new LifecycleModel(caps(troubles).watchDeploys(watch).build()),
                troubles,
                upsets);
    }

    /** Every search, with {@code deeper} more upsets in those that limit them. Each takes about ten times as long. */
    public static List<Scenario<?, ?>> all(int deeper) {
        int unlimited = Scenario.UNLIMITED;
        Set<Trouble> people = EnumSet.of(MOVES, STALE_READS, PULL_REQUESTS);
        Set<Trouble> services = EnumSet.of(LATE_WRITES, STALE_READS, DYING_JOBS, VERDICTS, REFUSALS);
        Set<Trouble> work = EnumSet.of(DYING_JOBS, VERDICTS, LIMITS, CHECKS, BASE_CHANGES);
        Set<Trouble> holds = EnumSet.of(BARRED_COMMITS, ORDERS, LIMITS, CHECKS);
        Set<Trouble> lag = EnumSet.of(UNDATED_CARDS, DYING_JOBS);
        Set<Trouble> base = EnumSet.of(MOVING_BASE, CHECKS);
        Set<Trouble> queue = EnumSet.of(MERGE_QUEUE, MOVING_BASE);
        Set<Trouble> aroundQueue = EnumSet.of(MERGE_QUEUE, PULL_REQUESTS, RACES, ORDERS, EDITS);
        List<Scenario<?, ?>> all = new ArrayList<>();

        // The largest come first, so that the others run beside them.
        all.add(lifecycle(true, Trouble.USUAL, 2 + deeper));
        all.add(lifecycle(false, Trouble.USUAL, 2 + deeper));
        all.add(lifecycle(true, people, unlimited));
        all.add(lifecycle(true, services, unlimited));
        all.add(lifecycle(true, work, unlimited));
        all.add(lifecycle(false, EnumSet.of(MOVES, HASTE), unlimited));
        all.add(lifecycle(false, holds, 3 + deeper));
        all.add(lifecycle(false, lag, unlimited));
        all.add(lifecycle(false, base, unlimited));
        all.add(lifecycle(false, EnumSet.of(MOVING_BASE, ORDERS), 3 + deeper));
        all.add(lifecycle(false, queue, unlimited));
        all.add(lifecycle(false, aroundQueue, 3 + deeper));

        for (boolean obey : List.of(false, true)) {
            all.add(pipeline(obey, Trouble.USUAL, 2 + deeper));
            all.add(pipeline(obey, people, unlimited));
            all.add(pipeline(obey, services, unlimited));
            all.add(new Scenario<>(
                    humanMoves(obey) + ", three rounds",
                    new PipelineModel(
                            caps(work).obeyHumanMoves(obey).maxRounds(3).build()),
                    work,
                    unlimited));
            all.add(pipeline(obey, EnumSet.of(MOVES, HASTE), unlimited));
            all.add(pipeline(obey, holds, 4 + deeper));
            all.add(pipeline(obey, EnumSet.of(LIMITS, CHECKS, PULL_REQUESTS), 4 + deeper));
            all.add(pipeline(obey, EnumSet.of(BASE_CHANGES, REFUSALS, ORDERS), 3 + deeper));
            all.add(pipeline(obey, lag, unlimited));
            all.add(pipeline(obey, base, unlimited));
        }
        return all;
    }

    private static String humanMoves(boolean obey) {
        return "humanMoves: " + (obey ? "obey" : "record");
    }
}
