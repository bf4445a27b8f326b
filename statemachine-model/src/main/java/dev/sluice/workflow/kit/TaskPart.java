package dev.sluice.workflow.kit;

import static dev.sluice.fsm.Guard.not;
import static dev.sluice.workflow.kit.JobResults.*;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Tick;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Sentences;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * States that each run one task, and the rows on their verdicts.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class TaskPart<S extends Enum<S>, F extends TicketFacts<F>> {
    private static final Set<Stage> OFFERED = EnumSet.of(Stage.PREVALIDATE, Stage.PLAN, Stage.DEVELOP, Stage.REVIEW);

    private final WorkflowBuilder<S, F> w;
    private final Map<S, Task> tasks = new TreeMap<>();

    TaskPart(WorkflowBuilder<S, F> w) {
        this.w = w;
    }

    // spotless:off
    /**
     * All that most workflows need: each of these states runs its task whenever it is entered, with budget, retries and the checks
     * before a push. Later jobs are given the plan, the summary and the findings. A result that no row takes fails the ticket.
     */
    public void run(Map<S, Task> all) {
        w.require(tasks.isEmpty() && !all.isEmpty(), "one call of tasks.run(…) must name every task");
        tasks.putAll(all);
        Set<S> states = tasks.keySet();
        Set<S> writing = running(Set.of(Stage.DEVELOP));
        Set<S> reviewing = running(Set.of(Stage.REVIEW));
        w.require(!reviewing.isEmpty() || w.policy.lenses().isEmpty(), "it has no task like REVIEW, so review.lenses would never be used");
        w.jobs.takeResults(TaskPart::take);
        w.jobs.keepWork(states);
        if (!writing.isEmpty()) {
            w.pushes.sendBack(writing).stay();
            w.pushes.hold(running(Set.of(Stage.DEVELOP, Stage.REVIEW)));
        }
        w.jobs.retry(states);
        if (!writing.isEmpty()) {
            w.jobs.failIfBlocked(writing);
            w.jobs.ended("no changes", writing).when(NO_CHANGES)
                .fails((facts, ended) -> fruitless(ended));
        }
        if (!reviewing.isEmpty()) {
            w.edits.noteBriefing(reviewing);
            w.jobs.ended("reviewed older text", reviewing).when(EditPart.EDITED)
                .stay();
            reviewThroughLenses(reviewing);
        }
        tasks.forEach(this::start);
        tasks.forEach(this::retryOnOrder);
        w.last(() -> tasks.forEach((state, task) -> w.jobs.ended("no row for the result", state)
            .fails((facts, ended) -> new Setback("The " + task.name() + " stage couldn't go on.", ended.summary()))));
    }

    /** A row on a verdict of the state's task. A review passes only if no finding blocks, and then the head counts as reviewed. */
    public RowBuilder<S, F, JobEnded> on(Verdict verdict, String name, S state) {
        Task task = tasks.get(state);
        w.require(task != null, "tasks.run(…) must give " + state + " a task before the row '" + name + "'");
        List<Verdict> possible = Objects.requireNonNull(task).like().verdicts();
        w.require(possible.contains(verdict), "the row '" + name + "' waits for " + verdict + ", but " + task.name() + " answers one of " + possible);
        return task.like() == Stage.REVIEW
            ? w.jobs.ended(name, state).when(verdict == Verdict.PASS ? REVIEW_PASSED : REVIEW_FAILED).first(TaskPart::reviewed)
            : w.jobs.ended(name, state).when(verdict(verdict));
    }

    /** On this verdict the work goes back to an earlier state for another round, until the policy's last round fails the ticket. */
    public void anotherRoundOn(Verdict verdict, String name, S state, S earlier) {
        w.stories.suggest(name + " in the last round", "{event}. That was the last round, so the ticket needs a person.");
        w.stories.suggest(name, "{event}, so the work goes back for another round.");
        on(verdict, name + " in the last round", state).when(w.jobs.lastRound())
            .fails((facts, ended) -> new Setback("It didn't pass in " + w.policy.maxRounds() + " rounds.", ended.summary()));
        on(verdict, name, state)
            .to(earlier).update((facts, ended) -> facts.withFailedRounds(facts.failedRounds() + 1));
    }

    /** Starts the round's next review: the task itself, and then each of the policy's lenses. An edit starts the round again. */
    public void startReview(RowBuilder<S, F, Tick> row, Task task, JobPart.Particulars<F> particulars) {
        w.jobs.start(row, task, (facts, order) -> {
            Optional<Task> lens = w.policy.lenses().stream().limit(facts.lensesDone()).skip(Math.max(0, facts.lensesDone() - 1)).findFirst().map(Task::lens);
            lens.ifPresent(order::task);
            return particulars.add(facts, order.needsChanges(true));
        }).update((facts, tick) -> facts.edited() ? facts.withEdited(false).withLensesDone(0) : facts);
    }

    /** Keeps a review that passes from ending the round while a lens is left. A job's new head must reset the count. */
    public void reviewThroughLenses(Set<S> reviewing) {
        if (!w.policy.lenses().isEmpty()) {
            w.jobs.ended("reviewed another commit", reviewing).when(not(EditPart.FIRST_LENS), not(SAW_HEAD))
                .stay();
            w.jobs.ended("next lens", reviewing).when(REVIEW_PASSED, Guard.onFacts("a lens is left", facts -> facts.lensesDone() < w.policy.lenses().size()))
                .stay().update((facts, ended) -> addFindings(facts, ended).withLensesDone(facts.lensesDone() + 1));
        }
    }

    /** Only the state's own job is run again, so what earlier states did isn't paid for twice. */
    private void retryOnOrder(S state, Task task) {
        String name = "retry the " + task.name() + " job";
        w.stories.suggest(name, Sentences.JOB_RETRIED);
        w.row(name, w.deadEnd().state()).on(Command.RETRY)
            .when(Guard.onFacts("the job of " + state + " failed", facts -> facts.jobFailed() && facts.taskState().equals(Optional.of(state.name()))))
            .to(state).update(JobPart::runAgain);
    }
    // spotless:on

    /** Takes in the round's last review, whatever its verdict. */
    public static <F extends TicketFacts<F>> F endRound(F facts, JobEnded ended) {
        return addFindings(facts, ended).withLensesDone(0).withSetback(Optional.empty());
    }

    /** Adds a review's findings to those of the round's earlier ones. */
    private static <F extends TicketFacts<F>> F addFindings(F facts, JobEnded ended) {
        return facts.withFindings(Stream.concat(
                        facts.findings().stream().filter(earlier -> facts.lensesDone() > 0), findings(ended).stream())
                .distinct()
                .toList());
    }

    private void start(S state, Task task) {
        w.require(w.meaning(state).phase() == Phase.WORKING, state + " runs a task, so its phase must be WORKING");
        w.require(OFFERED.contains(task.like()), task.name() + " must be like one of " + OFFERED);
        RowBuilder<S, F, Tick> row = w.next("start " + task.name(), state).when(QueuePart.HOLDS_SLOT);
        row.first((facts, tick) -> facts.withTaskState(Optional.of(state.name())));
        JobPart.Particulars<F> always =
                (facts, order) -> order.opensRun(facts.head().isEmpty()).findings(facts.findings());
        if (task.like() == Stage.REVIEW) {
            startReview(row, task, (facts, order) -> JobPart.judging(facts, always.add(facts, order), ""));
        } else {
            w.jobs.start(row, task, always);
        }
    }

    private Set<S> running(Set<Stage> stages) {
        return tasks.entrySet().stream()
                .filter(entry -> stages.contains(entry.getValue().like()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static <F extends TicketFacts<F>> F take(F facts, JobEnded ended) {
        F next = PushPart.follow(facts, ended.result().head());
        Verdict verdict = ended.result().answer().flatMap(Answer::verdict).orElse(null);
        if (verdict == Verdict.DONE) {
            return PushPart.summarize(next, ended)
                    .withApproved(Optional.empty())
                    .withSetback(Optional.empty());
        }
        return verdict == Verdict.PLANNED ? next.withPlan(answer(ended).text()) : next;
    }

    private static <F extends TicketFacts<F>> F reviewed(F facts, JobEnded ended) {
        return endRound(facts, ended).withApproved(facts.head().filter(head -> REVIEW_PASSED.test(facts, ended)));
    }
}
