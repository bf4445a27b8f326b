package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Waits;
import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.BaseTip;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BaseSeen;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardEdited;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.Inspected;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.MergeAnswered;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Size;
import dev.sluice.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One ticket in the bare machine, with the answers that an engine would bring it. */
final class Run {
    static final Set<String> ROWS_TAKEN = ConcurrentHashMap.newKeySet();
    static final Policy WATCHED = Policy.builder().watchDeploys(true).build();

    enum Awaiting {
        NOTHING,
        JOB,
        PREFLIGHT,
        CARD_READ,
        PUSH,
        PR_READ,
        BASE_MERGE,
        INSPECTION,
        MERGE,
        CLOSE
    }

    private final Workflow<Step, LifecycleFacts> workflow;
    private final Machine<Step, LifecycleFacts, Event, Effect> machine;
    final List<Effect> effects = new ArrayList<>();
    Step step = Step.READY;
    LifecycleFacts facts = LifecycleFacts.initial();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    boolean boardAnswers = true;
    boolean behind;
    PullRequest pr = PullRequest.builder()
            .mergeability(PullRequest.Mergeability.MERGEABLE)
            .number(7)
            .state(State.OPEN)
            .branch("agent/t-1")
            .head("c1")
            .createdAt(now)
            .build();

    Run() {
        this(Policy.defaults());
    }

    Run(Policy policy) {
        workflow = Lifecycle.workflow(policy);
        machine = workflow.machine();
        drag(Column.READY);
    }

    /** Decides the event, and lets the board take any move. */
    Run on(Event event) {
        return after(machine.step(step, facts, event));
    }

    private Run after(Decision<Step, LifecycleFacts, Effect> decision) {
        if (decision instanceof Decision.Taken<Step, LifecycleFacts, Effect> taken) {
            ROWS_TAKEN.addAll(taken.rows());
            step = taken.to();
            facts = taken.facts();
            effects.addAll(taken.effects());
        }
        Optional<MoveCard> move = facts.card().move();
        return boardAnswers && move.isPresent()
                ? on(new MoveDone(now, 0, move.get().number()))
                : this;
    }

    /** The one request that is open. */
    Awaiting awaiting() {
        List<String> open =
                facts.waits().requests().stream().map(Waits.Asking::request).toList();
        assertThat(open).hasSizeLessThan(2);
        return open.isEmpty()
                ? Awaiting.NOTHING
                : Awaiting.valueOf(open.get(0).toUpperCase(Locale.ROOT).replace(' ', '_'));
    }

    boolean hasWithdrawn(Effect effect) {
        return workflow.hasWithdrawn(step, facts, effect, 0);
    }

    /** Takes the happy path as far as this step. */
    Run to(Step goal) {
        for (int turns = 0; step != goal; turns++) {
            assertThat(turns).as("turns on the way from %s to %s", step, goal).isLessThan(50);
            advance();
            if (step == Step.MERGE_READY && awaiting() == Awaiting.PR_READ) {
                read();
            }
        }
        return this;
    }

    private Run advance() {
        return switch (awaiting()) {
            case NOTHING ->
                switch (step) {
                    case CHECKING -> checks(Check.State.PASSED);
                    case MERGE_READY, UPDATING -> checks(Check.State.PASSED).on(new MergeTurn(now));
                    default -> dispatch();
                };
            case JOB -> step == Step.SPAWNING || step == Step.LAUNCHING ? started() : succeed();
            case PREFLIGHT -> on(new PreflightEnded(now, Optional.empty()));
            case CARD_READ -> on(new CardConfirmed(now, facts.card().column()));
            case PUSH -> {
                pr = pr.toBuilder().head(head()).checks(List.of()).build();
                yield on(new PrOpened(now, head(), pr));
            }
            case PR_READ -> read();
            case BASE_MERGE -> throw new AssertionError("a base merge has no usual answer");
            case INSPECTION -> inspected(pr, new Size(10, List.of()));
            case MERGE -> {
                pr = merged();
                yield on(new MergeAnswered(now, Optional.empty()));
            }
            case CLOSE -> on(new CloseAnswered(now, true));
        };
    }

    /** Takes the happy path until the step awaits this reply. */
    Run to(Step goal, Awaiting reply) {
        to(goal);
        while (awaiting() != reply) {
            assertThat(advance().step).isEqualTo(goal);
        }
        return this;
    }

    private Run succeed() {
        Stage stage = lastOrder().stage();
        Answer answer = Answer.of(stage.verdicts().get(0));
        return stage == Stage.DEVELOP ? end(result(answer).head("c" + facts.job())) : end(result(answer));
    }

    Run dispatch() {
        return on(new Dispatch(now, new Brief("T-1", "Add a thing", "")));
    }

    Run started() {
        return on(new JobStarted(now, facts.job()));
    }

    Run abort() {
        return on(new JobAborted(now, facts.job(), "no room on the disk"));
    }

    Run answer(Verdict verdict, Finding... findings) {
        return end(
                result(Answer.builder().verdict(verdict).addFindings(findings).build()));
    }

    Run fail(Failure failure) {
        return end(result(Answer.failed(failure, "it broke")));
    }

    JobResult.Builder result(Answer answer) {
        return JobResult.builder()
                .number(facts.job())
                .answer(answer)
                .head(head())
                .differsFromBase(true);
    }

    JobResult.Builder done() {
        return result(Answer.of(Verdict.DONE));
    }

    Run end(JobResult.Builder result) {
        return on(new JobEnded(now, result.build()));
    }

    Run drag(Column column) {
        return on(new CardSeen(now, 0, column, now));
    }

    Run order(Command command) {
        return on(new Commanded(now, command, "use the new API"));
    }

    Run checks(Check.State state) {
        return see(next -> next.checks(List.of(new Check("build", state))));
    }

    /** The head fails twice, on a base that it holds, and the machine asks for that base's checks. */
    Run failsTwice() {
        checks(Check.State.FAILED);
        if (awaiting() == Awaiting.BASE_MERGE) {
            on(new BaseMerged(now, head(), head())).read();
        }
        return read();
    }

    /** The head fails, by its own fault. */
    Run red() {
        return failsTwice().baseIs(Check.State.PASSED);
    }

    /** The check on the commit of the base that the head holds, and on any later one. */
    Run baseIs(Check.State held, Check.State... newer) {
        return on(new BaseSeen(
                now,
                head(),
                List.of(new Check("build", held)),
                Stream.of(newer).map(state -> new Check("build", state)).toList(),
                false));
    }

    Run inspected(PullRequest shown, Size size) {
        return on(new Inspected(now, shown, size, Optional.of(new BaseTip("tip", !behind))));
    }

    /** The base merges cleanly, and CI hasn't started on the result. */
    Run baseMerged() {
        String merged = head() + "+";
        behind = false;
        on(new BaseMerged(now, head(), merged));
        pr = pr.toBuilder()
                .head(merged)
                .checks(List.of())
                .mergeability(PullRequest.Mergeability.MERGEABLE)
                .build();
        return read();
    }

    Run edit(String body) {
        return on(new CardEdited(now, new Brief("T-1", "Add a thing", body)));
    }

    Run see(Consumer<PullRequest.Builder> change) {
        PullRequest.Builder next = pr.toBuilder();
        change.accept(next);
        pr = next.build();
        return on(new PrSeen(now, pr, false));
    }

    Run read() {
        return on(new PrSeen(now, pr, true));
    }

    Run mergeByHand() {
        pr = merged();
        return on(new PrSeen(now, pr, false));
    }

    Run after(Duration wait) {
        now = now.plus(wait);
        return after(workflow.dueTimer(facts, now)
                .<Decision<Step, LifecycleFacts, Effect>>map(timer -> machine.fire(step, facts, timer, now))
                .orElseGet(() -> machine.settle(step, facts, now)));
    }

    Run is(Step expected) {
        assertThat(step).as("step, with setback %s", facts.setback()).isEqualTo(expected);
        return this;
    }

    Run escalated(String reason) {
        is(Step.NEEDS_HUMAN);
        assertThat(last(Ask.class).text()).contains(reason);
        return this;
    }

    String head() {
        return facts.head().orElse("base");
    }

    int move() {
        return facts.card().moves();
    }

    JobOrder lastOrder() {
        return last(StartJob.class).order();
    }

    long jobs(Stage stage) {
        return all(StartJob.class).stream()
                .filter(start -> start.order().stage() == stage)
                .count();
    }

    <T extends Effect> List<T> all(Class<T> kind) {
        return effects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    <T extends Effect> T last(Class<T> kind) {
        List<T> all = all(kind);
        return all.get(all.size() - 1);
    }

    private PullRequest merged() {
        return pr.toBuilder().state(State.MERGED).mergeCommit("squash").build();
    }
}
