package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.AGENT;
import static dev.sluice.verify.internal.Actors.BAD_AGENT;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Lens;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobDue;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.PastWorkFound;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Task;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How the running job can end. */
final class JobActions {
    /** Stands for any job of the present budget but the current one, since the search tells no job numbers apart. */
    private static final int ANOTHER_JOB = Integer.MAX_VALUE;

    /** The ticket's budget. Jobs cost nothing, or all of it. */
    static final long BUDGET = 1000;

    static final Answer LOST = Answer.failed(Failure.LOST, "");
    private static final Answer BROKEN = Answer.failed(Failure.AGENT_ERROR, "");
    private static final Answer LOGGED_OUT = Answer.failed(Failure.AUTH, "");
    private static final Answer CUT_OFF =
            Answer.builder().failure(Failure.OVER_BUDGET).tokens(BUDGET).build();

    private static final BarredCommit PROTECTED = new BarredCommit("", List.of("ci"), List.of());
    private static final BarredCommit LARGE = objecting(Objection.Kind.LARGE_FILE);
    private static final BarredCommit SECRET = objecting(Objection.Kind.SECRET_VALUE);

    private final ActionList<?, ?> moment;
    private final JobOrder order;
    private final Stage stage;

    private JobActions(ActionList<?, ?> moment, JobOrder order) {
        this.moment = moment;
        this.order = order;
        this.stage = order.stage();
    }

    static void add(ActionList<?, ?> moment) {
        JobOrder order = moment.world.job;
        if (order != null) {
            new JobActions(moment, order).outcomes();
        }
        if (moment.includes(Trouble.DYING_JOBS) && moment.facts.job() == 0) {
            String label = "jobs that the database has lost are found";
            Event found = new PastWorkFound(moment.now);
            if (moment.takes(found)) {
                moment.send(BAD_AGENT, label, found);
            } else {
                moment.mislead(BAD_AGENT, label, found);
            }
        }
        if (moment.includes(Trouble.DYING_JOBS) && moment.facts.job() > 0) {
            int earlier = moment.facts.job() - (order == null ? 0 : 1);
            JobResult result = StoppedJobs.result(earlier, Answer.of(Verdict.PASS), moment.world)
                    .build();
            moment.mislead(BAD_AGENT, "an earlier job's result arrives", new JobEnded(moment.now, result));
        }
    }

    /** A refusal for quota or login is free, and so is a job that ends before the agent is called. */
    static boolean isPaid(JobResult result) {
        return result.answer()
                .filter(answer -> answer.resetsAt().isEmpty() && !answer.equals(LOGGED_OUT))
                .isPresent();
    }

    private void outcomes() {
        if (moment.allows(Trouble.REFUSALS)) {
            moment.send(
                    BAD_AGENT,
                    "the job can't be run",
                    new JobAborted(moment.now, order.number(), "no"),
                    moment.world.with(world -> world.job = null));
        }
        budgets();
        Event started = new JobStarted(moment.now, order.number());
        if (moment.takes(started)) {
            moment.send(ENGINE, "launches the job", started);
            return;
        }
        Prelude fetched = moment.nothing().with(World::fetch);
        boolean isBarred = moment.world.barred != null;
        if (isBarred && (stage == Stage.REVIEW || stage == Stage.REFUTE)) {
            end(fetched, AGENT, "is shown no barred commit", null, false);
            return;
        }
        if (order.needsChanges() && fetched.world().tip.equals(World.BASE)) {
            end(fetched, AGENT, "finds nothing to review", null, false);
            return;
        }
        Answer good = Answer.builder()
                .verdict(
                        stage == Stage.REFUTE
                                ? Verdict.REFUTED
                                : stage.verdicts().get(0))
                .lane(Lane.SMALL)
                .build();
        if (isBarred && stage.changesFiles()) {
            end(barring(fetched, null), AGENT, "mends what was barred", good, true);
            fault(fetched, "leaves what was barred", good);
            failures(fetched, good);
            return;
        }
        end(fetched, AGENT, "succeeds", good, stage == Stage.DEVELOP);
        if (stage == Stage.LESSONS) {
            end(fetched, AGENT, "writes some", good, true);
        }
        if (moment.world.foreign != null) {
            end(moment.nothing(), AGENT, "began before the push, and succeeds", good, stage.changesFiles());
        }
        if (moment.allows(Trouble.PULL_REQUESTS) && moment.world.prIs(PullRequest.State.OPEN)) {
            end(
                    moment.prelude(PERSON, "pushes", this::pushBeforeTheJob),
                    AGENT,
                    "succeeds",
                    good,
                    stage == Stage.DEVELOP);
        }
        failures(fetched, good);
        if (moment.allows(Trouble.BARRED_COMMITS) && stage.changesFiles()) {
            end(barring(fetched, PROTECTED), BAD_AGENT, "edits a protected path", good, true);
            end(barring(fetched, LARGE), BAD_AGENT, "adds a large file", good, true);
            end(barring(fetched, SECRET), BAD_AGENT, "writes a secret", good, true);
            if (stage == Stage.DEVELOP) {
                end(barring(fetched, SECRET), BAD_AGENT, "writes a secret and fails", BROKEN, true);
            }
        }
        if (moment.allows(Trouble.VERDICTS)) {
            verdicts(fetched, good);
        }
    }

    /** What may run out between the decision to start a paid job and its launch. */
    private void budgets() {
        if (order.withoutAgent() || !moment.includes(Trouble.LIMITS)) {
            return;
        }
        moment.mislead(BAD_AGENT, "other tickets spend the day's budget", new JobDue(moment.now, order.number(), true));
        if (moment.world.budgetSpent) {
            moment.send(ENGINE, "is about to launch the job", new JobDue(moment.now, order.number(), false));
        } else if (moment.includes(Trouble.LATE_COSTS)) {
            moment.send(
                    BAD_AGENT,
                    "an earlier job turns out to have used up the budget",
                    new JobEnded(moment.now, StoppedJobs.costly(ANOTHER_JOB, moment.world)),
                    moment.world.with(world -> world.budgetSpent = true));
        }
    }

    private static BarredCommit objecting(Objection.Kind kind) {
        return new BarredCommit("", List.of(), List.of(new Objection(kind, "file", "is barred")));
    }

    private static Prelude barring(Prelude start, @Nullable BarredCommit barred) {
        return start.with(world -> world.barred = barred);
    }

    private void pushBeforeTheJob(World world) {
        ForgeChanges.push(moment, world);
        world.fetch();
    }

    private void failures(Prelude start, Answer good) {
        if (moment.allows(Trouble.DYING_JOBS)) {
            fault(start, "dies", LOST);
            end(start, BAD_AGENT, "fails for good", BROKEN, stage == Stage.DEVELOP);
        }
        if (moment.allows(Trouble.LIMITS) && !order.withoutAgent()) {
            Answer quota = Answer.builder()
                    .failure(Failure.RATE_LIMIT)
                    .resetsAt(moment.now.plus(Timers.MOMENT))
                    .build();
            fault(start, "is out of quota", quota);
            fault(start, "is logged out", LOGGED_OUT);
            fault(start, "is cut off at the budget", CUT_OFF);
            end(
                    start,
                    BAD_AGENT,
                    "succeeds, using up the budget",
                    good.toBuilder().tokens(BUDGET).build(),
                    stage == Stage.DEVELOP);
        }
    }

    private void verdicts(Prelude start, Answer good) {
        for (Verdict verdict : stage.verdicts()) {
            if (verdict != good.verdict().orElseThrow()) {
                Answer answer = Answer.builder()
                        .verdict(verdict)
                        .findings(verdict == Verdict.FAIL ? List.of(finding(true)) : List.of())
                        .build();
                fault(start, "says " + verdict.name().toLowerCase(Locale.ROOT), answer);
            }
        }
        if (stage == Stage.PLAN && moment.allows(Trouble.LANES)) {
            fault(
                    start,
                    "asks for two lenses",
                    good.toBuilder().lane(Lane.STANDARD).build());
        } else if (stage == Stage.REVIEW && moment.allows(Trouble.LANES)) {
            fault(
                    start,
                    "passes with a remark",
                    good.toBuilder().addFindings(finding(false)).build());
        } else if (stage == Stage.DEVELOP) {
            fault(start, "changes nothing", good);
            fault(
                    start,
                    "is denied a tool",
                    good.toBuilder().addDeniedTools("Bash").build());
            Prelude unkept = start.with(world -> world.unkept = true);
            end(unkept, BAD_AGENT, "leaves work in no commit", good, true, result -> result.addUnkept("lib"));
            if (order.mergesBase()) {
                end(start, BAD_AGENT, "leaves conflict markers", good, false, result -> result.addConflicts("file"));
            }
        }
    }

    private Finding finding(boolean blocking) {
        return new Finding(
                blocking ? "fault " + order.lens().map(Enum::name).orElse(order.name()) : "remark", "", blocking);
    }

    /** The job goes wrong, and commits nothing. */
    private void fault(Prelude start, String label, Answer answer) {
        end(start, BAD_AGENT, label, answer, false);
    }

    private void end(Prelude start, String actor, String label, @Nullable Answer answer, boolean commits) {
        end(start, actor, label, answer, commits, result -> result);
    }

    private void end(
            Prelude start,
            String actor,
            String label,
            @Nullable Answer answer,
            boolean commits,
            UnaryOperator<JobResult.Builder> particulars) {
        String from = start.world().tip;
        World after = start.world().with(world -> {
            world.job = null;
            if (commits) {
                world.commit();
            }
            if (commits && stage == Stage.DEVELOP) {
                world.footing = (order.mergesBase() ? world.footing.caughtUp() : world.footing).reworked();
            }
            if (answer != null && answer.verdict().isPresent()) {
                witness(world, from, answer);
            }
            world.budgetSpent |= answer != null && answer.tokens() > 0;
            if (answer == null || (answer.verdict().isPresent() && stage.changesFiles())) {
                report(world);
            }
        });
        JobResult.Builder result = JobResult.builder()
                .number(order.number())
                .answer(Optional.ofNullable(answer))
                .startedFrom(from)
                .head(after.tip)
                .changedFiles(commits)
                .differsFromBase(!after.tip.equals(World.BASE));
        if (after.barred != null && stage != Stage.WATCH) {
            result.protectedPaths(after.barred.protectedPaths()).objections(after.barred.objections());
        }
        Event ended = new JobEnded(moment.now, particulars.apply(result).build());
        moment.send(start, actor, stage.name().toLowerCase(Locale.ROOT) + " " + label, ended, after);
    }

    /** Notes that the machine has been told whether the tip is barred. */
    private static void report(World world) {
        BarredCommit barred = world.barred;
        if (barred == null) {
            world.barredResults = 0;
        } else {
            world.barred = new BarredCommit(world.tip, barred.protectedPaths(), barred.objections());
            world.barredResults = barred.protectedPaths().isEmpty() ? Math.min(world.barredResults + 1, 2) : 2;
        }
    }

    /** Notes what the answer really proves. */
    private void witness(World world, String from, Answer answer) {
        Review review = world.review;
        switch (stage) {
            case PLAN -> world.lensesNeeded = answer.lane().lenses().size();
            case REVIEW -> {
                boolean first = (order.lens().orElse(Lens.CORRECTNESS) == Lens.CORRECTNESS
                                && order.task().filter(Task::fromLens).isEmpty())
                        || !review.covers(from);
                Review earlier = first ? Review.NONE : review;
                int blocking = answer.verdict().orElseThrow() == Verdict.FAIL ? 1 : 0;
                world.review = new Review(
                        List.of(from),
                        earlier.lenses() + 1,
                        earlier.blocking() + blocking,
                        (first || review.ofTheText()) && order.brief().equals(world.brief()));
            }
            case REFUTE -> {
                boolean cleared = answer.verdict().orElseThrow() == Verdict.REFUTED
                        && order.findings().get(0).blocking();
                if (cleared && review.covers(from)) {
                    world.review =
                            new Review(review.commits(), review.lenses(), review.blocking() - 1, review.ofTheText());
                }
            }
            case LESSONS -> world.review = review.carried(from, world.tip);
            case WATCH -> world.deployHealthy = answer.verdict().orElseThrow() == Verdict.HEALTHY;
            default -> {}
        }
    }
}
