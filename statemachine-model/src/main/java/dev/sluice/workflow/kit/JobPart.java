package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.workflow.kit.JobResults.*;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobDue;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobReply;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.TicketFacts;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Jobs: their budget, retries, quota and stop. {@link #start} is the one way to start a paid job, and leaving the state
 * stops it.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class JobPart<S extends Enum<S>, F extends TicketFacts<F>> {
    private static final Request<TicketFacts<?>, JobReply, Effect> JOB = Request.<TicketFacts<?>, Effect>named("job")
            .cancelledBy((facts, asking) -> new StopJob(facts.job()))
            .answeredByAny(JobReply.class);

    public static final Guard<TicketFacts<?>, Object> JOB_RUNS = RowBuilder.awaiting(JOB);

    private static final Guard<TicketFacts<?>, JobEnded> CURRENT_JOB =
            current(ended -> ended.result().number());

    private static final Guard<TicketFacts<?>, JobEnded> OF_THIS_BUDGET =
            Guard.of("job of this budget", (facts, ended) -> ended.result().number() > facts.jobsBeforeBudget());
    private static final Guard<Object, JobDue> DAY_SPENT =
            Guard.of("the day's budget is spent", (facts, due) -> due.dayIsSpent());

    final Set<Task> tasks = new LinkedHashSet<>();

    private final WorkflowBuilder<S, F> w;
    private final Set<S> running = new LinkedHashSet<>();
    private final Set<S> grouped = new HashSet<>();
    private final Set<S> budgeted = new HashSet<>();
    private BiFunction<F, JobEnded, F> taking = (facts, ended) -> facts;

    JobPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * Ends an eventless row by starting a job in the state that it is in, if the ticket has budget left. If it has none, a
     * working ticket fails.
     *
     * @param particulars adds to the order, which has the ticket's text, history, plan and guidance
     */
    public MachineBuilder<S, F, Event, Effect>.Then<Tick> start(RowBuilder<S, F, Tick> row, Task task, Particulars<F> particulars) {
        running.addAll(row.from());
        w.stories.suggest(row.name(), KitStories.start(task));
        return row.when(budgetLeft()).stay().emit(order(task, particulars));
    }

    /** Starts a job that calls no agent, in a state that has a {@link #start}. Any job that is under way is stopped. */
    public Emit<F, Object, Effect> startFree(Task task, Particulars<F> particulars) {
        return order(task, (facts, order) -> particulars.add(facts, order).withoutAgent(true));
    }

    /** Lets a job go on from one of these states to another. */
    public void lastsThrough(Group<S> states) {
        grouped.addAll(states.states());
        w.machine.owner(states, JOB);
    }

    /** Has every row on the current job's end make this update before its own. */
    public void takeResults(BiFunction<F, JobEnded, F> update) {
        taking = update;
    }

    @SafeVarargs
    public final RowBuilder<S, F, JobEnded> ended(String name, S first, S... rest) {
        return ended(name, EnumSet.of(first, rest));
    }

    /** A row on the current job's end. It counts the job's cost. */
    public RowBuilder<S, F, JobEnded> ended(String name, Set<S> from) {
        return w.row(name, from).onReply(JOB, JobEnded.class).when(CURRENT_JOB)
            .first((facts, ended) -> taking.apply(facts, ended))
            .last((facts, ended) -> count(facts, ended).withBarred(BarredCommits.stillBarred(facts, ended)));
    }

    /** A row on the current job's turning out never to start. */
    public RowBuilder<S, F, JobAborted> aborted(String name, Set<S> from) {
        return w.row(name, from).onReply(JOB, JobAborted.class).when(current(JobAborted::job));
    }

    /** A row on the current job's launch. */
    public RowBuilder<S, F, JobStarted> launched(String name, S from) {
        return w.row(name, from).on(JobStarted.class).when(current(JobStarted::job));
    }

    /** A row that keeps the current job from being launched, because the ticket's budget or the day's has run out since it was started. It replaces the usual rows, so give it no further guard. */
    public RowBuilder<S, F, JobDue> unaffordable(String name, Set<S> from) {
        budgeted.addAll(from);
        Guard<TicketFacts<?>, Object> budgetLeft = budgetLeft();
        return w.row(name, from).on(JobDue.class)
            .when(current(JobDue::job), Guard.of("a budget is spent", (facts, due) -> due.dayIsSpent() || !budgetLeft.test(facts, due)));
    }

    /** Keeps work that is in no commit, and counts what a stopped job used. This comes before other rows on a job's end. */
    public void keepWork(Set<S> from) {
        // No approval may pass a commit that lacks part of the work.
        ended("work not kept", from).when(WORK_UNKEPT)
            .fails((facts, ended) -> Setback.of(unkept(ended))).update((facts, ended) -> facts.withKeepsWorktree(true).withBarred(Optional.empty()));
        w.row("stopped job's work not kept", w.allBut()).on(JobEnded.class).when(not(CURRENT_JOB), WORK_UNKEPT)
            .stay().update((facts, ended) -> (OF_THIS_BUDGET.test(facts, ended) ? count(facts, ended) : facts).withKeepsWorktree(true))
            .emit(PersonPart.alert((facts, ended) -> "its job was stopped. " + unkept(ended)));
        w.row("count a stopped job", w.allBut()).on(JobEnded.class).when(not(CURRENT_JOB), COST_SOMETHING, OF_THIS_BUDGET)
            .stay().update(JobPart::count);
    }

    /** Tries a job again that failed for a passing reason, in the same state and without the slot meanwhile. Any other failure fails. */
    public void retry(Set<S> from) {
        retry(from, row -> row.stay().update((facts, ended) -> facts.withHoldsSlot(false)));
    }

    /** Like {@link #retry(Set)}, but {@code again} says where a ticket waits for its next try. */
    public void retry(Set<S> from, Function<RowBuilder<S, F, JobEnded>, MachineBuilder<S, F, Event, Effect>.Then<JobEnded>> again) {
        again.apply(ended("wait for the agent", from).when(AGENT_UNAVAILABLE))
            .emit(holdAgent());
        again.apply(ended("retry later", from).when(TRANSIENT, retriesLeft()))
            .update(JobPart::backOff).start(QueuePart.REST, (facts, ended) -> retryAt(w.policy, ended, facts.retries() - 1));
        ended("job failed", from).when(FAILED_JOB)
            .fails((facts, ended) -> new Setback("The agent's " + facts.stage().map(Stage::key).orElse("last") + " job failed" + retriesUsed(facts) + ".", JobResults.whyFailed(ended))).update(JobPart::noteFailure);
        aborted("job aborted", from)
            .fails(RowBuilder.because("A job couldn't be run.")).update(JobPart::noteFailure);
    }

    /** Fails the ticket if the agent that was to change files asks for a person, or wasn't allowed to. */
    public void failIfBlocked(Set<S> from) {
        ended("agent needs a person", from).when(verdict(Verdict.NEEDS_HUMAN))
            .fails(agentSays("The agent needs a person"));
        ended("tool denied", from).when(DENIED_A_TOOL)
            .fails((facts, ended) -> Setback.of("The agent changed nothing and was denied: "
                    + String.join(", ", answer(ended).deniedTools()) + ". Allow that under agent.args.")).update(JobPart::noteFailure);
    }

    void addLastRows() {
        running.stream().filter(state -> !grouped.contains(state)).forEach(state -> w.machine.owner(state, JOB));
        Set<S> working = w.statesIn(Phase.WORKING);
        w.require(running.containsAll(working), "each WORKING state needs a task, but of " + working + " only " + running + " have one: see tasks.run(…)");
        if (!working.isEmpty()) {
            // This comes after every row that starts a job, so an idle ticket reaches it only if its budget kept it from one.
            w.row("budget spent", working).eventless().when(RowBuilder.IDLE, CardPart.SETTLED, not(budgetLeft()))
                .fails(JobPart::budgetSpent);
        }
        Set<S> unbudgeted = new LinkedHashSet<>(running);
        unbudgeted.removeAll(budgeted);
        if (!unbudgeted.isEmpty()) {
            w.row("budget spent before the launch", unbudgeted).on(JobDue.class).when(current(JobDue::job), not(budgetLeft()))
                .fails(JobPart::budgetSpent);
            w.row("wait for the next day's budget", unbudgeted).on(JobDue.class).when(current(JobDue::job), DAY_SPENT)
                .stay();
        }
    }
    // spotless:on

    /**
     * Adds to a job's order.
     *
     * @param <F> the facts
     */
    @FunctionalInterface
    public interface Particulars<F> {
        JobOrder.Builder add(F facts, JobOrder.Builder order);
    }

    /** On a job's end, that job's cost counts too. */
    public Guard<TicketFacts<?>, Object> budgetLeft() {
        return Guard.of(
                "ticket has budget left", (facts, cause) -> !w.policy.budget().endsTicket(spent(facts, cause)));
    }

    public Guard<TicketFacts<?>, Object> retriesLeft() {
        return Guard.onFacts("retries left", facts -> facts.retries() < w.policy.maxRetries());
    }

    public Guard<TicketFacts<?>, Object> lastRound() {
        return Guard.onFacts("last round", facts -> facts.failedRounds() + 1 >= w.policy.maxRounds());
    }

    /** For a row that fails the ticket because its job did. */
    public static <F extends TicketFacts<F>> F noteFailure(F facts, Object cause) {
        return facts.withJobFailed(true);
    }

    /** A person has the job that failed run again, with a new budget and new retries. Its agent is told what went wrong. */
    public static <F extends TicketFacts<F>> F runAgain(F facts, Object cause) {
        return newBudget(facts).withRetries(0);
    }

    /** Starts the ticket's budget afresh. No job so far counts for it, even one whose cost is learned later. */
    public static <F extends TicketFacts<F>> F newBudget(F facts) {
        return facts.withSpent(Spend.NONE).withJobsBeforeBudget(facts.job());
    }

    /** The ticket is held because a job of this stage failed. */
    public static Guard<TicketFacts<?>, Object> failedAt(Stage stage) {
        return Guard.onFacts(
                stage.key() + " failed",
                facts -> facts.jobFailed() && facts.stage().equals(Optional.of(stage)));
    }

    public static Setback budgetSpent(TicketFacts<?> facts, Object cause) {
        return Setback.of("The ticket's budget is spent: " + spent(facts, cause) + ".");
    }

    /** For a stage that judges a change: what its author said of it and of its latest rework, and CI's checks on it. */
    public static JobOrder.Builder judging(TicketFacts<?> facts, JobOrder.Builder order, String reworkSummary) {
        String said = reworkSummary.isBlank()
                ? facts.summary()
                : facts.summary() + "\n\nOf the latest rework: " + reworkSummary;
        return order.summary(Optional.of(said.strip()).filter(text -> !text.isEmpty()))
                .checks(facts.showing(facts.head()).map(PullRequest::checks).orElse(List.of()));
    }

    /** Whether this asking is the open one of the job's request, which no row outside this part can make. */
    static boolean asks(TicketFacts<?> facts, long asking) {
        return facts.waits().requests().stream()
                .anyMatch(open -> open.request().equals(JOB.name()) && open.number() == asking);
    }

    private Emit<F, Object, Effect> order(Task task, Particulars<F> particulars) {
        Stage stage = task.like();
        w.require(
                tasks.stream().noneMatch(other -> other.name().equals(task.name()) && !other.equals(task)),
                "two different tasks are named '" + task.name() + "'");
        tasks.add(task);
        return Emit.<F, Object, Effect>noted(
                        "start " + task.name(),
                        // The next job commits what the worktree kept. A deploy watch works elsewhere.
                        (facts, cause) -> facts.withJob(facts.job() + 1)
                                .withStage(stage)
                                .withKeepsWorktree(facts.keepsWorktree() && stage.verifiesDeploy()),
                        (facts, cause) -> new StartJob(
                                particulars.add(facts, usualOrder(facts, task)).build()))
                .asking(JOB);
    }

    private static JobOrder.Builder usualOrder(TicketFacts<?> facts, Task task) {
        Stage stage = task.like();
        return JobOrder.builder()
                .number(facts.job())
                .stage(stage)
                .task(task)
                .brief(facts.brief().orElseThrow())
                .history(BarredCommits.history(facts))
                .sentBack(stage.changesFiles() && BarredCommits.wasSentBack(facts))
                .mergesBase(stage == Stage.DEVELOP && facts.rework().equals(Optional.of(Rework.CONFLICT)))
                .amends(facts.rework().isPresent())
                .plan(facts.plan())
                .guidance(facts.guidance());
    }

    private static <E> Guard<TicketFacts<?>, E> current(ToIntFunction<E> number) {
        return Guard.of(
                "current job", (facts, event) -> facts.waits().has(JOB) && facts.job() == number.applyAsInt(event));
    }

    private static <F extends TicketFacts<F>> F count(F facts, JobEnded ended) {
        return facts.withSpent(spent(facts, ended));
    }

    private static Spend spent(TicketFacts<?> facts, Object cause) {
        return cause instanceof JobEnded ended
                ? facts.spent().plus(ended.result().spend())
                : facts.spent();
    }

    /** A rework's task is in the earlier setback, and must outlast the failure. */
    private static <F extends TicketFacts<F>> F backOff(F facts, JobEnded ended) {
        String earlier = facts.setback()
                .map(setback -> "\nBefore that: " + setback.inFull())
                .orElse("");
        return facts.withRetries(facts.retries() + 1)
                .withSetback(Optional.of(new Setback("The last attempt failed.", ended.summary() + earlier)));
    }

    private static String retriesUsed(TicketFacts<?> facts) {
        return facts.retries() == 0 ? "" : " (retries used: " + facts.retries() + ")";
    }
}
