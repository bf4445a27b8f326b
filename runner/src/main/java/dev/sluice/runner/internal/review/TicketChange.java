package dev.sluice.runner.internal.review;

import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Change;
import dev.sluice.runner.Change.Review;
import dev.sluice.runner.Change.Summary;
import dev.sluice.runner.Diff;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.git.Diffs;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a ticket's change from its branch and its journal. */
public final class TicketChange implements Change {
    private final ProjectServices services;
    private final Diffs diffs;
    private final String branch;
    private final Optional<String> tip;
    private final Optional<PullRequest> pullRequest;
    private final WorkRecord work;

    public TicketChange(ProjectServices services, Database database, TicketRow ticket, KnownSecrets secrets) {
        this.services = services;
        this.diffs = services.branches().diffs();
        this.branch = ticket.card().branch();
        this.tip = diffs.tip(branch);
        this.pullRequest = Position.stored(services.workflow(), ticket)
                .facts()
                .pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN || beyond(pr).isEmpty())
                .map(secrets::redactAll);
        Optional<PullRequest> shown = pullRequest;
        this.work = secrets.redactAll(Queries.on(database, stored -> WorkRecord.read(stored, ticket.id(), shown)));
    }

    private Optional<String> beyond(PullRequest pr) {
        return tip.filter(commit -> diffs.goesBeyond(branch, commit, pr.head()));
    }

    @Override
    public Optional<PullRequest> pullRequest() {
        return pullRequest;
    }

    @Override
    public Optional<String> head() {
        return pullRequest.map(PullRequest::head).or(() -> tip);
    }

    @Override
    public Optional<String> unpushed() {
        // After a person's forced push, the tip is work that they have dropped.
        return pullRequest.flatMap(this::beyond).filter(commit -> !diffs.wasPushed(branch, commit));
    }

    @Override
    public List<Summary> summaries() {
        return work.summaries();
    }

    @Override
    public List<Review> reviews() {
        return work.reviews();
    }

    @Override
    public Optional<Diff> diff() {
        return diff(Optional.empty());
    }

    @Override
    public Optional<String> lastReviewed() {
        List<String> reviewed = reviews().stream().map(Review::commit).toList();
        return head().flatMap(head ->
                reviewed.subList(0, reviewed.contains(head) ? reviewed.indexOf(head) : reviewed.size()).stream()
                        // Unpushed work may have been reviewed already, and comes after the head.
                        .filter(commit -> diffs.goesBeyond(branch, head, commit))
                        .reduce((earlier, later) -> later));
    }

    @Override
    public Optional<Diff> diffSinceReview() {
        Optional<String> since = lastReviewed();
        return since.isEmpty() ? Optional.empty() : diff(since);
    }

    @Override
    public Optional<Diff> diffWithUnpushed() {
        return unpushed()
                .flatMap(commit -> diffs.of(new Diffs.Head(branch, commit, false, Optional.empty()), Optional.empty()));
    }

    private Optional<Diff> diff(Optional<String> since) {
        Optional<String> mergeCommit = pullRequest.flatMap(PullRequest::mergeCommit);
        return head().flatMap(
                        head -> diffs.of(new Diffs.Head(branch, head, pullRequest.isPresent(), mergeCommit), since));
    }

    @Override
    public List<Check> checks() {
        return pullRequest
                .map(pr -> pr.checks().isEmpty() && pr.state() != PullRequest.State.OPEN ? work.checks() : pr.checks())
                .orElse(List.of());
    }

    @Override
    public Map<String, String> failingOutput() {
        try {
            return pullRequest
                    .map(pr -> services.forge().failingOutput(pr.head()))
                    .orElse(Map.of());
        } catch (ServiceException e) {
            throw new SluiceException(String.valueOf(e.getMessage()), e);
        }
    }
}
