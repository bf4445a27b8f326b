package dev.sluice.lifecycle;

import static dev.sluice.workflow.internal.JobRules.AGENT_UNUSABLE;
import static dev.sluice.workflow.internal.JobRules.QUOTA_SPENT;

import dev.sluice.fsm.Guard;
import dev.sluice.lifecycle.LifecycleFacts.Awaiting;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.lifecycle.LifecycleFacts.Rework;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.internal.PrRules;
import dev.sluice.workflow.internal.PushRules;
import dev.sluice.workflow.internal.Resumes;
import dev.sluice.workflow.internal.TimerRules;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The conditions that are particular to the lifecycle, apart from its merge gates. */
final class LifecycleGuards {
    static final Guard<LifecycleFacts, Object> IDLE = awaiting(Awaiting.NOTHING);

    static final Guard<LifecycleFacts, Object> HOLDS_SLOT = Guard.onFacts("holds a slot", LifecycleFacts::holdsSlot);

    /** After a rejected move the card's column is nobody's wish. */
    static final Guard<LifecycleFacts, Object> MOVABLE =
            Guard.onFacts("card is not stuck", facts -> !facts.card().stuck());

    static final Guard<LifecycleFacts, CardConfirmed> FOUND_ELSEWHERE = Guard.of(
            "card is elsewhere",
            (facts, found) -> found.column() != facts.card().column()
                    && !facts.card().lateWrites().containsKey(found.column()));

    static final Guard<LifecycleFacts, CardSeen> PR_JUST_OPENED = Guard.of(
            "PR just opened",
            (facts, seen) -> facts.automationUntil()
                    .filter(until ->
                            seen.at().isBefore(until) || seen.changedAt().isBefore(until))
                    .isPresent());

    static final Guard<LifecycleFacts, BlockerCanceled> NOT_YET_REPORTED = Guard.of(
            "not yet reported", (facts, canceled) -> !facts.reportedBlockers().contains(canceled.blocker()));

    static final Guard<LifecycleFacts, Asked> FOR_OPEN_ESCALATION = Guard.of(
            "for the open escalation",
            (facts, asked) -> facts.escalation()
                    .filter(open -> open.number() == asked.escalation())
                    .isPresent());

    static final Guard<LifecycleFacts, Replied> ANSWERS_OPEN_ESCALATION = Guard.of(
            "answers the open escalation",
            (facts, replied) -> facts.escalation()
                    .filter(open -> open.questions().contains(replied.reply().question()))
                    .isPresent());

    static final Guard<LifecycleFacts, JobStarted> STARTED_JOB = currentJob(JobStarted::job);
    static final Guard<LifecycleFacts, JobAborted> ABORTED_JOB = currentJob(JobAborted::job);
    static final Guard<LifecycleFacts, JobEnded> CURRENT_JOB =
            currentJob(ended -> ended.result().number());

    static final Guard<LifecycleFacts, JobEnded> AGENT_UNAVAILABLE = Guard.of(
            "agent is out of quota or unusable",
            (facts, ended) -> QUOTA_SPENT.test(facts, ended) || AGENT_UNUSABLE.test(facts, ended));

    static final Guard<LifecycleFacts, JobEnded> SAW_HEAD = Guard.of(
            "job ended at the head",
            (facts, ended) -> isHead(facts, ended.result().head()));

    static final Guard<LifecycleFacts, JobEnded> BEGAN_AT_APPROVED = Guard.of(
            "job began at the reviewed commit",
            (facts, ended) -> facts.approved()
                    .filter(ended.result().startedFrom()::equals)
                    .isPresent());

    static final Guard<LifecycleFacts, JobEnded> MARKERS_LEFT = Guard.of(
            "conflict markers left",
            (facts, ended) -> !ended.result().conflicts().isEmpty());

    static final Guard<LifecycleFacts, JobEnded> FRUITLESS = Guard.of(
            "nothing new to push",
            (facts, ended) -> MARKERS_LEFT.test(facts, ended)
                    || !ended.result().differsFromBase()
                    || (facts.adopted()
                            && SAW_HEAD.test(facts, ended)
                            && isHead(facts, facts.pr().head())));

    static final Guard<LifecycleFacts, JobEnded> COST_SOMETHING = Guard.of(
            "job cost something", (facts, ended) -> !ended.result().spend().equals(Spend.NONE));

    static final Guard<LifecycleFacts, PreflightEnded> PREFLIGHT_PASSED =
            Guard.of("preflight passed", (facts, ended) -> ended.failure().isEmpty());

    static final Guard<LifecycleFacts, RequestRejected> REJECTS_AWAITED = Guard.of(
            "awaited request",
            (facts, rejected) -> rejected.reply().equals(facts.awaiting().name()));

    static final Guard<LifecycleFacts, CloseAnswered> CLOSE_CONFIRMED =
            Guard.of("read back as closed and done", (facts, answered) -> answered.confirmed());

    static final Guard<LifecycleFacts, PrOpened> FOR_HEAD =
            Guard.of("for the head", (facts, opened) -> isHead(facts, opened.commit()));

    static final Guard<LifecycleFacts, Object> KNOWS_A_PR = Guard.onFacts(
            "an earlier run had a PR", facts -> facts.pullRequest().isPresent());

    static final Guard<LifecycleFacts, Object> ADOPTED = Guard.onFacts("this run has a PR", LifecycleFacts::adopted);
    static final Guard<LifecycleFacts, Object> PR_OPEN = runsPr(PullRequest.State.OPEN);
    static final Guard<LifecycleFacts, Object> PR_CLOSED = runsPr(PullRequest.State.CLOSED);
    static final Guard<LifecycleFacts, Object> PR_MERGED = runsPr(PullRequest.State.MERGED);

    /** A merge can't be undone, so a read that shows otherwise is old. */
    static final Guard<LifecycleFacts, PrSeen> NOT_KNOWN_MERGED = Guard.of(
            "read isn't from before the merge",
            (facts, seen) -> facts.pr().state() != PullRequest.State.MERGED
                    || seen.pullRequest().state() == PullRequest.State.MERGED);

    static final Guard<LifecycleFacts, Object> SHOWS_HEAD =
            Guard.onFacts("PR shows the head", facts -> isHead(facts, facts.pr().head()));

    static final Guard<LifecycleFacts, Object> CONFLICTING =
            Guard.onFacts("PR conflicts", facts -> facts.pr().mergeability() == Mergeability.CONFLICTING);

    static final Guard<LifecycleFacts, Object> PUSH_REFUSED =
            Guard.onFacts("its push was refused", LifecycleFacts::pushRefused);

    static final Guard<LifecycleFacts, Object> WORKED_ON =
            Guard.onFacts("Sluice has worked on it", facts -> facts.job() > 0 || facts.pastWork());

    static final Guard<LifecycleFacts, Object> SOMEONE_PUSHED = Guard.onFacts(
            "someone else pushed",
            facts -> !isHead(facts, facts.pr().head())
                    && !facts.formerHeads().contains(facts.pr().head()));

    static final Guard<LifecycleFacts, Object> UNPUSHED = Guard.onFacts(
            "finished work is unpushed",
            facts -> facts.formerHeads().contains(facts.pr().head())
                    && (facts.owed().isEmpty() || facts.reworkSummary().isPresent()));

    /** A commit that is held only at the merge gate has been pushed already. */
    static final Guard<LifecycleFacts, Object> NO_PUSH_HELD = Guard.onFacts(
            "no push is held",
            facts -> facts.barred().isEmpty()
                    || PushRules.holds(facts, facts.pr().head()));

    static final Guard<LifecycleFacts, Object> WORK_REQUESTED = Guard.onFacts(
            "a person asks for changes",
            facts -> !facts.revisions().isEmpty()
                    || !ReviewUpdates.unanswered(facts).isEmpty());

    static final Guard<LifecycleFacts, Object> NOTHING_OWED =
            Guard.onFacts("no rework is owed", facts -> facts.owed().isEmpty());

    static final Guard<LifecycleFacts, Object> UNASKED = Guard.onFacts(
            "rework is for CI or a conflict",
            facts -> facts.owed()
                    .filter(cause -> cause == Rework.RED_CI || cause == Rework.CONFLICT)
                    .isPresent());

    static final Guard<LifecycleFacts, Object> LENSES_LEFT = Guard.onFacts(
            "a lens is left",
            facts -> facts.lensesDone() < facts.lane().lenses().size());

    static final Guard<LifecycleFacts, Object> FINDINGS_IN_DOUBT =
            Guard.onFacts("a finding is in doubt", facts -> !facts.doubted().isEmpty());

    static final Guard<LifecycleFacts, Object> BLOCKING_FINDINGS =
            Guard.onFacts("a finding blocks", facts -> facts.findings().stream().anyMatch(Finding::blocking));

    static final Guard<LifecycleFacts, Object> FOLLOW_UP_DUE =
            Guard.onFacts("findings to file", facts -> !facts.confirmed().isEmpty() && !facts.followUpFiled());

    static final Guard<LifecycleFacts, Object> APPROVED = Guard.onFacts(
            "head passed review",
            facts -> facts.approved().isPresent() && facts.approved().equals(facts.head()));

    static final Guard<LifecycleFacts, Object> LEARNED = Guard.onFacts("lessons are written", LifecycleFacts::learned);

    /** A wait that begins in the future was timed by a clock that has since been put back, and begins again. */
    static final Guard<LifecycleFacts, Event> CLOCK_RUNS = Guard.of(
            "the wait has begun",
            (facts, event) -> facts.waitingSince()
                    .filter(since -> !since.isAfter(event.at()))
                    .isPresent());

    static final Guard<LifecycleFacts, Event> TURN_IS_OVER = Guard.of(
            "turn is over",
            (facts, event) -> facts.waitingSince()
                    .filter(since -> Duration.between(since, event.at()).abs().compareTo(TimerRules.MERGE_TURN) >= 0)
                    .isPresent());

    static final Guard<LifecycleFacts, Object> INSPECTED =
            Guard.onFacts("just inspected", facts -> facts.size().isPresent());

    /** A board's automation may move the card to Done before the merge is read back. */
    static final Guard<LifecycleFacts, Object> MERGE_IN_DOUBT = Guard.onFacts(
            "merge may have happened", facts -> facts.awaiting() == Awaiting.MERGE || facts.awaiting() == Awaiting.PR);

    private LifecycleGuards() {}

    static Guard<LifecycleFacts, Object> awaiting(Awaiting reply) {
        return Guard.onFacts("awaiting " + words(reply), facts -> facts.awaiting() == reply);
    }

    /** The event answers the request that is awaited now, not one for another commit. */
    static <E> Guard<LifecycleFacts, E> answers(Awaiting reply, Function<E, String> commit) {
        return Guard.of(
                "awaited " + words(reply),
                (facts, event) -> facts.awaiting() == reply && isHead(facts, commit.apply(event)));
    }

    static Guard<LifecycleFacts, Object> deployIs(Deploy deploy) {
        return Guard.onFacts("deploy is " + words(deploy), facts -> facts.deploy() == deploy);
    }

    static Guard<LifecycleFacts, Object> watchesDeploys(Policy policy) {
        return Guard.onFacts("deploys are watched", facts -> policy.watchDeploys());
    }

    static Guard<LifecycleFacts, Event> due(Policy policy) {
        var isOver = TimerRules.isOver(policy);
        return Guard.of("rest is over", (facts, event) -> isOver.test(facts.notBefore(), event.at()));
    }

    static Guard<LifecycleFacts, Event> overdue(Policy policy) {
        return Guard.of(
                "past the time limit",
                (facts, event) -> facts.waitingSince()
                        .filter(since -> !event.at().isBefore(since.plus(policy.checksTimeout())))
                        .isPresent());
    }

    static Guard<LifecycleFacts, Event> resumedTooOften(Policy policy) {
        return Resumes.tooMany(policy, LifecycleFacts::resumes);
    }

    static Guard<LifecycleFacts, Object> attemptsLeft(Policy policy) {
        return Guard.onFacts("attempts left", facts -> facts.attempts() < policy.maxDefers());
    }

    static Guard<LifecycleFacts, Object> retriesLeft(Policy policy) {
        return Guard.onFacts("retries left", facts -> facts.retries() < policy.maxRetries());
    }

    static Guard<LifecycleFacts, Object> reworksLeft() {
        return Guard.onFacts(
                "reworks left",
                facts -> facts.unaskedReworks() < PrRules.MAX_UNASKED_REWORKS
                        && !facts.unmended().equals(facts.head()));
    }

    static Guard<LifecycleFacts, Object> lastRound(Policy policy) {
        return Guard.onFacts("last round", facts -> facts.failedRounds() + 1 >= policy.maxRounds());
    }

    private static Guard<LifecycleFacts, Object> runsPr(PullRequest.State state) {
        return Guard.onFacts("this run's PR is " + words(state), facts -> facts.prIs(state));
    }

    private static <E> Guard<LifecycleFacts, E> currentJob(ToIntFunction<E> number) {
        return Guard.of(
                "current job",
                (facts, event) -> facts.awaiting() == Awaiting.JOB && facts.job() == number.applyAsInt(event));
    }

    private static boolean isHead(LifecycleFacts facts, String commit) {
        return facts.head().filter(commit::equals).isPresent();
    }

    private static String words(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
