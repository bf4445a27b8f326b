package dev.sluice.workflow;

import dev.sluice.fsm.Waits;
import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Triage.Blame;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * What every workflow remembers of a ticket besides its state. Hosts read this interface but don't implement it.
 *
 * @param <F> the workflow's own type of facts
 */
public interface TicketFacts<F extends TicketFacts<F>> {
    @Value.Default
    default CardSync card() {
        return CardSync.builder().unread(true).build();
    }

    @Value.Default
    default Waits waits() {
        return Waits.NONE;
    }

    /** The ticket's text, as the next job will get it. Empty before the first dispatch, and once the ticket is finished. */
    Optional<Brief> brief();

    /** Whether the text asks for something else than it did when the latest review began. */
    @Value.Default
    default boolean edited() {
        return false;
    }

    @Value.Default
    default boolean holdsSlot() {
        return false;
    }

    /** When the last few resumes by a move of the card took effect, oldest first. */
    List<Instant> resumes();

    /** The canceled blockers that a person has been told of. */
    List<String> reportedBlockers();

    /** When the work began that a person last asked for. */
    Optional<Instant> runStartedAt();

    /** The number of the latest job; 0 before the first. */
    @Value.Default
    default int job() {
        return 0;
    }

    /** The stage that the latest job was, or was like. */
    Optional<Stage> stage();

    /** What the ticket's jobs have used since a person last started it. Its budget caps this. */
    @Value.Default
    default Spend spent() {
        return Spend.NONE;
    }

    /** The jobs up to this number were paid from earlier budgets, so what they turn out to have used isn't {@link #spent()}. */
    @Value.Default
    default int jobsBeforeBudget() {
        return 0;
    }

    /** This run's retries after transient failures. */
    @Value.Default
    default int retries() {
        return 0;
    }

    /** This run's failed rounds, those in which nothing changed included. */
    @Value.Default
    default int failedRounds() {
        return 0;
    }

    /** What last went wrong, for people and for the next agent. */
    Optional<Setback> setback();

    /** The question that a person has yet to answer. */
    Optional<Escalation> escalation();

    /** What people have asked of the agent. */
    List<String> guidance();

    Optional<String> plan();

    /** What the agent said it had done, before the pull request opened. */
    @Value.Default
    default String summary() {
        return "";
    }

    /** The branch's tip, as Sluice last left or accepted it. */
    Optional<String> head();

    /** The last few tips before that. A forge that shows one of them is lagging, not reporting a push. */
    List<String> formerHeads();

    /** How many of this round's reviews the head has had. */
    @Value.Default
    default int lensesDone() {
        return 0;
    }

    /** What the latest round of reviews found, in a workflow that has no refuters. */
    List<Finding> findings();

    /** The commit that may be merged: one that passed review, plus at most lessons and clean merges of the base. */
    Optional<String> approved();

    /** The commit that was sent back to the agent or is held for a person, because it may not be pushed or merged. */
    Optional<BarredCommit> barred();

    /** Whether the worktree has work that is in no commit, and so must stay until the next job. */
    @Value.Default
    default boolean keepsWorktree() {
        return false;
    }

    /** Whether the ticket is held because its push was refused. */
    @Value.Default
    default boolean pushRefused() {
        return false;
    }

    /** Whether the ticket is held because its latest job failed, so that running that again may be enough. */
    @Value.Default
    default boolean jobFailed() {
        return false;
    }

    /** The name of the state of {@code tasks.run} whose job the ticket runs, or ran when it failed. */
    Optional<String> taskState();

    /** The pull request that Sluice opened or adopted, as last seen. */
    Optional<PullRequest> pullRequest();

    /** Why the pull request is with the agent again, until the rework is pushed or given up. */
    Optional<Rework> rework();

    /** How often the pull request was reworked though no person had asked. */
    @Value.Default
    default int unaskedReworks() {
        return 0;
    }

    /** Whose fault the failing checks are. It counts only while the pull request is at its commit. */
    @Value.Default
    default Triage triage() {
        return Triage.NONE;
    }

    /** The findings that people are shown. */
    default List<Finding> openFindings() {
        return findings();
    }

    /** For use once a pull request is known. */
    default PullRequest pr() {
        return pullRequest().orElseThrow();
    }

    /**
     * What a read says of the ticket's pull request. That is as good as closed after a change of forge, when its number
     * names someone else's, and while it has another base, where a merge would not finish the ticket.
     */
    default PullRequest asOwn(PullRequest read) {
        return pullRequest()
                .filter(known -> known.number() == read.number())
                .filter(known -> !read.branch().equals(known.branch())
                        || !known.base().map(read::targets).orElse(true))
                .map(known -> known.toBuilder().state(PullRequest.State.CLOSED).build())
                .orElse(read);
    }

    /** The open pull request, if it shows this commit. */
    default Optional<PullRequest> showing(Optional<String> commit) {
        return pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN && commit.equals(Optional.of(pr.head())));
    }

    /** The checks that fail for the head, if the open pull request shows that. */
    default List<String> failingChecks() {
        return showing(head()).map(pr -> pr.checkNames(Check.State.FAILED)).orElse(List.of());
    }

    /** Whose fault the failing checks are. One that has failed only once is nobody's yet. */
    default Blame blame() {
        List<String> failing = failingChecks();
        return !failing.isEmpty()
                        && triage().commit().equals(pr().head())
                        && triage().rerun().containsAll(failing)
                ? triage().blame()
                : Blame.UNKNOWN;
    }

    F withCard(CardSync card);

    F withWaits(Waits waits);

    F withBrief(Optional<? extends Brief> brief);

    F withEdited(boolean edited);

    F withHoldsSlot(boolean holds);

    F withResumes(Iterable<? extends Instant> resumes);

    F withReportedBlockers(Iterable<String> blockers);

    F withRunStartedAt(Optional<? extends Instant> at);

    F withJob(int job);

    F withStage(Stage stage);

    F withSpent(Spend spent);

    F withJobsBeforeBudget(int jobs);

    F withRetries(int retries);

    F withFailedRounds(int rounds);

    F withSetback(Optional<? extends Setback> setback);

    F withEscalation(Optional<? extends Escalation> escalation);

    F withGuidance(Iterable<String> guidance);

    F withPlan(String plan);

    F withSummary(String summary);

    F withHead(String head);

    F withFormerHeads(Iterable<String> heads);

    F withLensesDone(int done);

    F withFindings(Iterable<? extends Finding> findings);

    F withApproved(Optional<String> commit);

    F withBarred(Optional<? extends BarredCommit> barred);

    F withKeepsWorktree(boolean keeps);

    F withPushRefused(boolean refused);

    F withJobFailed(boolean failed);

    F withTaskState(Optional<String> state);

    F withPullRequest(PullRequest pullRequest);

    F withTriage(Triage triage);
}
