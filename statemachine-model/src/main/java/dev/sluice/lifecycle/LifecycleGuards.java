package dev.sluice.lifecycle;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Tick;
import dev.sluice.lifecycle.LifecycleFacts.Deploy;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.RequestRejected;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.kit.PushPart;
import java.util.Locale;

/** The lifecycle's conditions that several of its parts share, apart from its merge gates. */
final class LifecycleGuards {
    static final Guard<LifecycleFacts, Object> ADOPTED = Guard.onFacts("this run has a PR", LifecycleFacts::adopted);
    static final Guard<LifecycleFacts, Object> PR_OPEN = runsPr(PullRequest.State.OPEN);
    static final Guard<LifecycleFacts, Object> PR_CLOSED = runsPr(PullRequest.State.CLOSED);
    static final Guard<LifecycleFacts, Object> PR_MERGED = runsPr(PullRequest.State.MERGED);

    static final Guard<LifecycleFacts, Object> DEPLOY_UNCHECKED = deployIs(Deploy.UNCHECKED);
    static final Guard<LifecycleFacts, Object> DEPLOY_WATCHED = deployIs(Deploy.WATCHED);
    static final Guard<LifecycleFacts, Object> DEPLOY_HEALTHY = deployIs(Deploy.HEALTHY);
    static final Guard<LifecycleFacts, Object> DEPLOY_FAILED = deployIs(Deploy.FAILED);

    static final Guard<LifecycleFacts, JobEnded> BEGAN_AT_APPROVED = Guard.of(
            "job began at the reviewed commit",
            (facts, ended) -> PushPart.isApproved(facts, ended.result().startedFrom()));

    static final Guard<LifecycleFacts, Object> UNPUSHED = Guard.onFacts(
            "finished work is unpushed",
            facts -> facts.formerHeads().contains(facts.pr().head())
                    && (facts.rework().isEmpty() || facts.reworkSummary().isPresent()));

    /** A commit that is held only at the merge gate has been pushed already. */
    static final Guard<LifecycleFacts, Object> NO_PUSH_HELD = Guard.onFacts(
            "no push is held",
            facts ->
                    facts.barred().isEmpty() || PushPart.holds(facts, facts.pr().head()));

    static final Guard<LifecycleFacts, Object> NEW_TO_AGENT = Guard.onFacts(
            "commit is new to the agent", facts -> !facts.unmended().equals(facts.head()));

    static final Guard<LifecycleFacts, Object> APPROVED = Guard.onFacts(
            "head passed review",
            facts -> facts.approved().isPresent() && facts.approved().equals(facts.head()));

    static final Guard<LifecycleFacts, Object> LEARNED = Guard.onFacts("lessons are written", LifecycleFacts::learned);

    /** A wait that begins in the future was timed by a clock that has since been put back, and begins again. */
    static final Guard<LifecycleFacts, Tick> CLOCK_RUNS = Guard.of(
            "the wait has begun",
            (facts, tick) -> facts.waitingSince()
                    .filter(since -> !since.isAfter(tick.at()))
                    .isPresent());

    private LifecycleGuards() {}

    static Guard<LifecycleFacts, Event> overdue(Policy policy) {
        return Guard.of("past the time limit", (facts, event) -> facts.hasWaited(policy.checksTimeout(), event.at()));
    }

    static Guard<Object, RequestRejected> rejects(RequestRejected.Awaited reply) {
        return Guard.of("awaited request", (facts, rejected) -> rejected.reply() == reply);
    }

    private static Guard<LifecycleFacts, Object> deployIs(Deploy deploy) {
        return Guard.onFacts("deploy is " + deploy.name().toLowerCase(Locale.ROOT), facts -> facts.deploy() == deploy);
    }

    private static Guard<LifecycleFacts, Object> runsPr(PullRequest.State state) {
        return Guard.onFacts("this run's PR is " + state.name().toLowerCase(Locale.ROOT), facts -> facts.prIs(state));
    }
}
