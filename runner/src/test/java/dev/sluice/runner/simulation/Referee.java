package dev.sluice.runner.simulation;

import static dev.sluice.runner.simulation.Property.*;

import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.port.Lens;
import dev.sluice.port.Progress;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.simulation.SimulatedJobs.Job;
import dev.sluice.verify.internal.Restarts;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Policy;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges each thing that Sluice does to one ticket, as it is done, against the truth. */
final class Referee {
    private static final Set<String> PARKED = Set.of("paused", "failed", "needs_human", "abandoned", "done");
    private static final Set<String> QUEUED = Set.of("pending", "ready");
    private static final Set<String> FINISHED = Set.of("merged", "done");
    private static final Set<String> RELEASED = Set.of("", "paused", "abandoned");
    private static final int UNASKED_REWORKS = 2;

    private final Scene scene;
    private final Item item;
    private final Purse purse;
    final Barrier barrier;
    final Train train;
    final Blame blame;
    final Edits edits;

    /** As last committed. Empty until the card is a ticket. */
    private String state = "";

    private List<Lens> lenses = List.of(Lens.CORRECTNESS);
    private Instant runBegan = Instant.MIN;
    private Commit pushed;
    private boolean dispatched;
    private boolean mayCreatePr;
    private boolean wasInDone;
    private boolean restoresDone;
    private int unspentHumanSteps;
    private int developments;
    private int jobsDecided;
    private final List<Instant> paidAt = new ArrayList<>();

    Referee(Scene scene, Item item) {
        this.scene = scene;
        this.item = item;
        this.purse = new Purse(scene, item);
        this.barrier = new Barrier(scene, item);
        this.train = new Train(scene, item);
        this.blame = new Blame(scene, item);
        this.edits = new Edits(scene, item);
    }

    String state() {
        return state;
    }

    boolean wasDispatched() {
        return dispatched;
    }

    boolean isFinished() {
        return FINISHED.contains(state);
    }

    /** Whether tickets that wait for this one may start. */
    boolean isOutOfTheWay() {
        boolean completed = Item.progress(item.places.latest()) == Progress.COMPLETED;
        boolean unmerged = item.openPull().isPresent();
        return isFinished() || (RELEASED.contains(state) && completed && !unmerged);
    }

    void personActs() {
        unspentHumanSteps++;
        developments = 0;
        blame.personActs();
    }

    /** New text is new work, but no leave to start a parked ticket. */
    void personEdits() {
        developments = 0;
        blame.personActs();
    }

    void personMoves(Column column) {
        personActs();
        if (item.jobs.isEmpty()) {
            edits.personStarts();
        }
        wasInDone |= column == Column.DONE || startedInDone();
    }

    void committed(Transition transition) {
        String from = transition.fromState();
        state = transition.toState();
        train.committed(transition);
        blame.committed(transition);
        edits.committed(transition);
        if (PARKED.contains(from) && !PARKED.contains(state)) {
            edits.personStarts();
        }
        if (Restarts.includes(item.team.workflow, transition.row())) {
            purse.refill(jobsDecided);
            barrier.personDecides(jobsDecided);
        } else if (transition.event().equals("commit_approved")) {
            barrier.personDecides(jobsDecided);
        }
        for (String effect : transition.effects()) {
            if (effect.startsWith("start ")) {
                jobsDecided++;
                if (!effect.equals("start watch")) {
                    barrier.worktreeIsWantedAgain();
                }
            }
        }
        if (PARKED.contains(from) && QUEUED.contains(state)) {
            require(unspentHumanSteps > 0, NO_PAID_LOOP, "it was queued again, though no person had asked");
            // One more step may have come while this one was being read.
            unspentHumanSteps = Math.min(unspentHumanSteps - 1, 1);
            developments = 0;
        }
        if (transition.effects().contains("move the card to Done")) {
            restoresDone = wasInDone && (transition.row().equals("undo late write") || restoresDone);
        }
        if (transition.event().equals("dispatch")) {
            dispatched = true;
            mayCreatePr = true;
            item.blockers.forEach(blocker -> require(
                    blocker.referee.mayHaveSeemedDone(),
                    NO_DEPENDENT_STARTS_EARLY,
                    "it started before " + blocker.key));
        }
        require(
                dispatched || !transition.row().equals("no owner"),
                PEOPLES_CARDS_ARE_LEFT_ALONE,
                "it was escalated, though Sluice never worked on it");
        if (from.equals("preflight") && state.equals("spawning")) {
            runBegan = transition.at().minus(Duration.between(scene.time.now(), scene.time.instant()));
        }
        if (isFinished() && !from.equals(state)) {
            require(hasShipped(), DONE_ONLY_AFTER_THIS_RUNS_MERGE, "it is " + state + " with nothing shipped");
        }
    }

    /** Judged even if the job then isn't launched, so that the engine's last look hides no fault of the machine. */
    void sluiceAsksFor(JobRequest request) {
        purse.allow(request);
    }

    void sluiceStarts(JobOrder order) {
        Job same = item.jobs.get(order.number());
        if (same != null) {
            require(
                    // A watch that is started again may find that the budget has run out meanwhile, and only the first
                    // start reads the card's latest text.
                    JobOrder.builder()
                            .from(same.order)
                            .withoutAgent(order.withoutAgent())
                            .brief(order.brief())
                            .build()
                            .equals(order),
                    NO_JOB_REPEATED_OR_ORPHANED,
                    "two jobs have the number " + order.number());
            return;
        }
        require(
                item.jobs.values().stream().allMatch(job -> job.result != null),
                ONE_JOB_AT_A_TIME,
                "an earlier job is still there");
        if (order.stage() != Stage.WATCH) {
            require(
                    agentsAtWork(item.team.items.stream()) < item.team.slots,
                    CAPS_HOLD,
                    "the project has no free slot");
            require(agentsAtWork(scene.items()) < scene.maxWorkers, CAPS_HOLD, "there is no free worker");
        }
        require(order.withoutAgent() || isWithinTheDaysBudget(), CAPS_HOLD, "the day's budget is spent");
        barrier.sluiceStarts(order);
        edits.sluiceStarts(order);
    }

    void jobWasPaid(Job job) {
        purse.pay(job);
        barrier.mayHaveLeftWork(job);
        if (job.result.spend().tokens() > 0) {
            paidAt.add(scene.time.instant());
        }
    }

    void jobEnded(Job job) {
        jobWasPaid(job);
        barrier.jobEnded(job);
        Answer answer = job.result.answer().orElse(null);
        if (answer == null || (answer.tokens() == 0 && answer.verdict().isEmpty())) {
            return;
        }
        Verdict verdict = answer.verdict().orElse(null);
        if (job.order.stage() == Stage.DEVELOP) {
            Policy policy = item.team.policy;
            int most = (policy.maxRounds() + policy.maxRetries()) * (1 + UNASKED_REWORKS)
                    + policy.maxRounds() * policy.maxRetries();
            // Each may be sent back once.
            require(++developments <= 2 * most, NO_PAID_LOOP, "it was developed " + developments + " times unasked");
        } else if (verdict == Verdict.PLANNED) {
            lenses = answer.lane().lenses();
        } else if (verdict == Verdict.PASS || verdict == Verdict.FAIL) {
            Lens lens = job.order.lens().orElse(Lens.CORRECTNESS);
            job.start.revisions.put(lens, Text.revisionOf(job.order.brief()));
            job.start.objections.put(
                    lens,
                    answer.findings().stream()
                            .filter(Finding::blocking)
                            .map(Finding::title)
                            .collect(Collectors.toSet()));
        } else if (verdict == Verdict.REFUTED) {
            job.start
                    .objections
                    .values()
                    .forEach(titles -> titles.remove(job.order.findings().get(0).title()));
        } else if (verdict == Verdict.HEALTHY) {
            item.pulls.stream()
                    .filter(pull -> pull.mergeCommit.isPresent()
                            && job.order.mergeCommit().equals(pull.mergeCommit))
                    .forEach(pull -> pull.deployedWell = true);
        }
    }

    void sluiceDropsWorktree() {
        barrier.sluiceDropsWorktree();
        require(
                item.jobs.values().stream().noneMatch(job -> job.running && job.order.stage() != Stage.WATCH),
                NO_JOB_REPEATED_OR_ORPHANED,
                "the worktree was dropped under a running job");
    }

    void sluicePushes(Commit commit) {
        pushed = commit;
        blame.sluicePushes(commit);
        if (item.team.isPipeline()
                && commit != item.remote
                && item.openPull().filter(pull -> !pull.draft).isPresent()) {
            require(commit.passed(lenses), NO_READY_PR_OF_UNREVIEWED_CODE, commit.id + " was pushed to a ready PR");
        }
    }

    void sluiceProposes(boolean draft) {
        if (item.team.isPipeline() && !draft) {
            require(pushed.passed(lenses), NO_READY_PR_OF_UNREVIEWED_CODE, pushed.id + " was proposed as ready");
        }
    }

    void sluiceCreatesPr() {
        require(mayCreatePr, NOTHING_DOUBLED, "one dispatch opened two pull requests");
        mayCreatePr = false;
    }

    void sluiceMerges(Commit head) {
        require(!item.team.isPipeline(), NO_MERGE_OF_UNREVIEWED_CODE, "the pipeline merged");
        require(head.passed(lenses), NO_MERGE_OF_UNREVIEWED_CODE, head.id + " didn't pass review");
        require(head.ci == Check.State.PASSED, NO_MERGE_OF_UNREVIEWED_CODE, head.id + " didn't pass CI");
        train.sluiceAsksToMerge(head);
        edits.sluiceMerges(head, lenses);
    }

    /**
     * Whether Sluice looks after the checks of this head. The pipeline leaves to a person one that failed its review, and one
     * that it can't review against an edit because they have taken the card out of its columns.
     */
    boolean tends(Commit head) {
        boolean outdated = item.column() == Column.UNMAPPED
                && head.revisionReviewed(lenses) < item.text().revision();
        return !item.team.isPipeline() || (head.passed(lenses) && !outdated);
    }

    /** Undoing a late write of its own, Sluice may also put a card back where a person had it. */
    void sluiceMoves(Column column) {
        if (column == Column.DONE) {
            require(
                    hasShipped() || restoresDone,
                    DONE_ONLY_AFTER_THIS_RUNS_MERGE,
                    "Done was written with nothing shipped");
        }
    }

    void sluiceCloses() {
        require(hasShippedEver(), DONE_ONLY_AFTER_THIS_RUNS_MERGE, "the issue was closed with nothing shipped");
    }

    private boolean hasShipped() {
        return shipped().anyMatch(pull -> !pull.mergedAt.isBefore(runBegan));
    }

    private boolean hasShippedEver() {
        return shipped().findAny().isPresent();
    }

    private Stream<Pull> shipped() {
        boolean watched = !item.team.isPipeline() && item.team.policy.watchDeploys();
        return item.pulls.stream().filter(pull -> pull.mergedAt != null && (pull.deployedWell || !watched));
    }

    /** A card's column is read some time before it is acted on, so any stay in Done counts. */
    private boolean mayHaveSeemedDone() {
        return isFinished() || (RELEASED.contains(state) && (wasInDone || startedInDone() || hasShippedEver()));
    }

    private boolean startedInDone() {
        return item.places.at(Instant.MIN).column() == Column.DONE;
    }

    /** The calls that were under way when the budget ran out still finish. */
    private boolean isWithinTheDaysBudget() {
        OptionalLong cap = item.team.policy.budget().tokensPerDay();
        Instant today = scene.time.instant().truncatedTo(ChronoUnit.DAYS);
        // A clock that jumps has no days to speak of.
        return cap.isEmpty()
                || scene.weather.struck.contains(Fault.CLOCK_JUMP)
                || item.team.items.stream()
                                .flatMap(other -> other.referee.paidAt.stream())
                                .filter(time ->
                                        time.truncatedTo(ChronoUnit.DAYS).equals(today))
                                .count()
                        <= cap.getAsLong() / SimulatedAgent.TOKENS_PER_CALL + item.team.slots;
    }

    private static long agentsAtWork(Stream<Item> items) {
        return items.flatMap(other -> other.jobs.values().stream())
                .filter(job -> job.running && job.order.stage() != Stage.WATCH)
                .count();
    }

    private void require(boolean holds, Property property, String otherwise) {
        scene.require(holds, property, item.key, otherwise);
    }
}
