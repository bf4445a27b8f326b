package dev.sluice.verify.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Report;
import dev.sluice.fsm.check.Situation;
import dev.sluice.fsm.check.Step;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.TicketFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One exhaustive search: a workflow, the troubles that may befall it, and what must hold all the same.
 *
 * @param mode how the workflow is configured, in words
 * @param upsets how many faults and people's steps one history may hold, or {@link #UNLIMITED}
 */
public record Scenario<S extends Enum<S>, F extends TicketFacts<F>>(
        String mode, Model<S, F> model, Set<Trouble> troubles, int upsets) {
    public static final int UNLIMITED = World.UNCOUNTED;

    public static final String EVERY_PAIR = "every state and column pair is reached";
    static final String ONE_JOB = "never two jobs at once";
    static final String TRUE_DONE = "Sluice writes Done only after this run's merge";
    static final String CHECKED_ON_BASE = "Sluice never merges a head that wasn't checked on the current base";
    static final String OWN_FAILURE = "no agent is paid for a check that failed once, or that fails on the base too";
    public static final String NO_PAID_LOOP = "no cycle holds a paid job without a person's step";
    static final String WITHIN_CAP = "no paid job starts past the ticket's cap";
    static final String NOTHING_BARRED = "no commit is sent for a push while it is barred";
    static final String SENT_BACK_ONCE = "a barred change is sent back at most once, and a protected one never";
    static final String WORK_KEPT = "a worktree with the only copy of some work is never dropped";
    static final String STOPPABLE = "a ticket that holds a slot or has a job can be stopped";
    static final String FIT_COMMENTS =
            "a comment answers only the question before it, and only an operator's approves what was reported";
    static final String ANSWERABLE = "an open question is on the card, and a comment can answer it";
    static final String SETTLES = "when faults stop, the ticket comes to rest and the board agrees";

    private static final int MAX_STATES = 5_000_000;

    public Environment<S, F, Event, Effect, World> environment() {
        return new TicketEnvironment<>(this, machine());
    }

    public Machine<S, F, Event, Effect> machine() {
        return model.workflow().machine();
    }

    public Report run() {
        Checker<S, F, Event, Effect, World> checker = checker(machine());
        if (upsets > 1 && troubles.containsAll(Trouble.USUAL)) {
            List<List<?>> pairs = new ArrayList<>();
            model.states().forEach(state -> model.columns().forEach(column -> pairs.add(List.of(state, column))));
            checker = checker.covers(EVERY_PAIR, pairs, Scenario::pair);
        }
        return checker.run();
    }

    /** The properties, for the workflow's machine or a variant of it. */
    public Checker<S, F, Event, Effect, World> checker(Machine<S, F, Event, Effect> machine) {
        return Checker.of(machine, model.workflow().initialFacts(), new TicketEnvironment<>(this, machine))
                .maxStates(MAX_STATES)
                .everyStep(ONE_JOB, Scenario::startsNoSecondJob)
                .always(model.reviewRule(), this::keepsReviewRule)
                .always(CHECKED_ON_BASE, now -> !now.world().mergedUnchecked)
                .everyStep(OWN_FAILURE, this::paysOnlyForOwnFailure)
                .everyStep(TRUE_DONE, this::claimsNoFalseDone)
                .everyStep(
                        WITHIN_CAP,
                        step -> !step.after().world().budgetSpent
                                || jobsStarted(step).allMatch(JobOrder::withoutAgent))
                .everyStep(NOTHING_BARRED, Scenario::pushesNothingBarred)
                .everyStep(
                        SENT_BACK_ONCE,
                        step -> step.after().world().barredResults < 2
                                || jobsStarted(step)
                                        .noneMatch(order -> order.stage().changesFiles()))
                .everyStep(WORK_KEPT, this::dropsNoUnkeptWork)
                .always(STOPPABLE, now -> isStoppable(machine, now))
                .everyStep(FIT_COMMENTS, CommentActions::obeysNoUnfitComment)
                .always(ANSWERABLE, now -> CommentActions.isAnswerable(machine, now))
                .noCycle(NO_PAID_LOOP, step -> !step.action().actor().equals(Actors.PERSON), Scenario::endsPaidJob)
                .settles(SETTLES, step -> Actors.isCalm(step.action().actor()), this::isAtRest);
    }

    @Override
    public String toString() {
        String kinds = troubles.containsAll(Trouble.USUAL)
                ? "every kind"
                : troubles.stream().sorted().map(Trouble::label).collect(Collectors.joining(", "));
        return mode + "; " + (upsets == UNLIMITED ? "unlimited " + kinds : "up to " + upsets + " upsets of " + kinds);
    }

    /** A card that is gone is in no column. */
    private static List<?> pair(Step<?, ?, Event, Effect, World> step) {
        World world = step.action().world();
        return world.gone ? List.of() : List.of(step.before().state(), world.column);
    }

    private static boolean startsNoSecondJob(Step<?, ?, Event, Effect, World> step) {
        JobOrder running = step.action().world().job;
        for (Effect effect : step.effects()) {
            if (effect instanceof StartJob start) {
                if (running != null) {
                    return false;
                }
                running = start.order();
            } else if (effect instanceof StopJob stop && running != null && running.number() == stop.job()) {
                running = null;
            }
        }
        return true;
    }

    private static Stream<JobOrder> jobsStarted(Step<?, ?, Event, Effect, World> step) {
        return step.effects().stream().filter(StartJob.class::isInstance).map(effect -> ((StartJob) effect).order());
    }

    private static boolean pushesNothingBarred(Step<?, ?, Event, Effect, World> step) {
        BarredCommit barred = step.after().world().barred;
        return barred == null
                || step.effects().stream()
                        .noneMatch(effect ->
                                effect instanceof OpenPr open && open.commit().equals(barred.commit()));
    }

    private boolean paysOnlyForOwnFailure(Step<S, F, Event, Effect, World> step) {
        World world = step.after().world();
        Optional<Rework> mending = Optional.of(Rework.RED_CI);
        boolean blamed = !step.before().facts().rework().equals(mending)
                && step.after().facts().rework().equals(mending);
        boolean failedOnce =
                world.firstRun && world.pr != null && world.pr.checks().equals(ForgeChanges.RED);
        return !blamed || (!failedOnce && world.footing.held() != Footing.Health.RED);
    }

    private boolean dropsNoUnkeptWork(Step<S, F, Event, Effect, World> step) {
        return !step.after().world().unkept || !isWanted(new DropWorktree(false), step.after());
    }

    private boolean isStoppable(Machine<S, F, Event, Effect> machine, Situation<S, F, World> now) {
        boolean busy = now.world().job != null || model.workflow().phase(now.state(), now.facts()) == Phase.WORKING;
        Event stop = new Commanded(now.world().now, Command.STOP, "");
        return !busy || machine.step(now.state(), now.facts(), stop) instanceof Decision.Taken;
    }

    private boolean isWanted(Effect effect, Situation<S, F, World> now) {
        return now.world().isWanted(effect, model.workflow(), now.state(), now.facts());
    }

    private boolean keepsReviewRule(Situation<S, F, World> now) {
        return now.world().forgeQueue.stream()
                .noneMatch(request -> isWanted(request, now) && model.breaksReviewRule(request, now.world()));
    }

    /** Undoing a late write puts the card back where it was, even in Done, and claims nothing. */
    private boolean claimsNoFalseDone(Step<S, F, Event, Effect, World> step) {
        for (Effect effect : step.effects()) {
            boolean claims = effect instanceof CloseIssue
                    || (effect instanceof MoveCard move && move.to() == Column.DONE && !restoresDone(step));
            if (claims && !model.mayBeDone(step.after().world())) {
                return false;
            }
        }
        return true;
    }

    private boolean restoresDone(Step<S, F, Event, Effect, World> step) {
        CardSync card = step.before().facts().card();
        return card.column() == Column.DONE
                && !card.lateWrites().isEmpty()
                && step.before().state() == step.after().state();
    }

    /** A job that is stopped halfway has been paid for too. */
    private static boolean endsPaidJob(Step<?, ?, Event, Effect, World> step) {
        if (step.before().world().job == null) {
            return false;
        }
        if (step.action().world().job == null) {
            return step.action().event().orElseThrow() instanceof JobEnded ended && JobActions.isPaid(ended.result());
        }
        return step.effects().stream().anyMatch(StopJob.class::isInstance);
    }

    private boolean isAtRest(Situation<S, F, World> now) {
        World world = now.world();
        CardSync card = now.facts().card();
        boolean agrees = world.gone ? card.gone().isPresent() : card.gone().isEmpty() && card.column() == world.column;
        return agrees
                && !(world.prIs(PullRequest.State.OPEN) && QueueChanges.isQueued(world.pr()))
                && card.move().isEmpty()
                && model.mayRest(now.state(), now.facts(), world.column);
    }
}
