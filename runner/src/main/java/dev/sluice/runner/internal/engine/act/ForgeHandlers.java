package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.CommentOnPr;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.BranchMoved;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.PrOpened;
import dev.sluice.workflow.Event.PrRejected;
import dev.sluice.workflow.Event.PrSeen;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Carries out what a machine wants of the forge, and the pushes that go with it. */
final class ForgeHandlers {
    private ForgeHandlers() {}

    /** Opens or updates the pull request, or adopts one that was opened for this request and has ended since. */
    static void open(Attempt attempt, OpenPr open) {
        attempt.ifRejected((now, reason) -> new PrRejected(now, open.commit(), reason));
        String base = attempt.project.git.call(Branches::base);
        if (attempt.project.git.call(git -> git.isPersons(attempt.branch()))) {
            throw Ownership.leavePersonsBranch(attempt);
        }
        // Until Sluice has pushed, a pull request that has ended under this name was a person's.
        boolean wasPushed = !attempt.project.git.call(git -> git.awaitsFirstPush(attempt.branch()));
        List<PullRequest> listed = attempt.project.forge.call(forge -> forge.onBranch(attempt.branch()));
        requireNoNews(attempt, listed);
        List<PullRequest> onBranch =
                listed.stream().filter(pr -> pr.targets(base)).toList();
        Optional<PullRequest> stillOpen =
                onBranch.stream().filter(pr -> pr.state() == State.OPEN).findFirst();
        // Forges date in whole seconds and their clock may be behind ours, so a matching head counts as well.
        Instant since = open.since().truncatedTo(ChronoUnit.SECONDS);
        Optional<PullRequest> ended = onBranch.stream()
                .filter(pr -> pr.number() > open.previous())
                .filter(pr -> (wasPushed && !pr.createdAt().isBefore(since))
                        || pr.head().equals(open.commit()))
                .max(Comparator.comparingLong(PullRequest::number));
        if (stillOpen.isEmpty() && ended.isPresent()) {
            opened(attempt, open, base, ended.get());
        } else {
            propose(attempt, open, base, stillOpen);
        }
    }

    static void approve(Attempt attempt, ApproveCommit approve) {
        attempt.project.git.run(git -> git.approve(attempt.branch(), approve.commit()));
        attempt.tell(now -> new CommitApproved(now, approve.commit()));
    }

    static void confirm(Attempt attempt, ConfirmPr confirm) {
        PullRequest pr = read(attempt, confirm.number());
        attempt.tell(now -> new PrSeen(now, pr, true));
    }

    static void comment(Attempt attempt, CommentOnPr comment) {
        attempt.project.forge.run(forge -> forge.comment(
                comment.number(), attempt.entry.token(), Handlers.comment(forge, comment.text(), comment.detail())));
    }

    static void rerunChecks(Attempt attempt, RerunChecks rerun) {
        attempt.project.forge.run(forge -> forge.rerunChecks(rerun.number(), rerun.commit()));
    }

    static void mergeBase(Attempt attempt, MergeBase merge) {
        String commit = merge.commit();
        attempt.ifRejected((now, reason) -> new PrRejected(now, commit, reason));
        Branches.BaseMerge result = attempt.project.git.call(git -> git.mergeBase(attempt.branch(), commit));
        if (result.merged()) {
            attempt.tell(now -> new BaseMerged(now, commit, result.head()));
        } else if (result.conflicts().isEmpty()) {
            attempt.tell(now -> new BranchMoved(now, commit, result.head()));
        } else {
            attempt.tell(now -> new BaseConflicts(now, commit, result.conflicts()));
        }
    }

    static void addLabel(Attempt attempt, AddLabel add) {
        attempt.project.forge.run(forge -> forge.addLabel(add.number(), add.label()));
    }

    static void removeLabel(Attempt attempt, RemoveLabel remove) {
        attempt.project.forge.run(forge -> forge.removeLabel(remove.number(), remove.label()));
    }

    /** Reads a pull request in full. One that the forge doesn't show counts as an outage, since a machine awaits it. */
    static PullRequest read(Attempt attempt, long number) {
        return attempt.project.forge.insist(forge -> forge.read(Set.of(number))).stream()
                .findFirst()
                .orElseThrow(() -> attempt.project.forge.failed(new ServiceException(
                        ServiceException.Kind.UNAVAILABLE, "pull request " + number + " isn't there")));
    }

    /** Tells the machine if its pull request was merged or closed, and retries later, before another is opened. */
    private static void requireNoNews(Attempt attempt, List<PullRequest> onBranch) {
        Optional<PullRequest> known = attempt.ticket().facts().pullRequest();
        for (PullRequest pr : onBranch) {
            if (known.filter(ours -> ours.number() == pr.number()
                            && ours.state() == State.OPEN
                            && attempt.ticket().facts().asOwn(pr).state() != State.OPEN)
                    .isPresent()) {
                attempt.tell(now -> new PrSeen(now, pr, false));
                throw RetryLater.because("pull request " + pr.number() + " is no longer open");
            }
        }
    }

    private static void propose(Attempt attempt, OpenPr open, String base, Optional<PullRequest> stillOpen) {
        String branch = attempt.branch();
        Wording wording = Wording.of(attempt, open.title());
        String body = wording.description(open.body());
        Proposal proposal = Proposal.builder()
                .branch(branch)
                .base(base)
                .title(wording.title())
                .body(attempt.project.forge.call(forge -> Handlers.comment(forge, body, open.detail())))
                .draft(open.draft())
                .updates(stillOpen.stream().mapToLong(PullRequest::number).findFirst())
                .build();
        // Code that failed review must not show up on a pull request that still looks ready.
        if (open.draft() && stillOpen.filter(pr -> !pr.draft()).isPresent() && attempt.isWanted()) {
            attempt.project.forge.run(forge -> forge.open(proposal));
        }
        if (!attempt.isWanted()) {
            return;
        }
        String head = attempt.project.git.call(git -> git.publish(branch, open.commit()));
        if (!head.equals(open.commit())) {
            attempt.tell(now -> new BranchMoved(now, open.commit(), head));
        } else if (attempt.isWanted()) {
            PullRequest proposed = attempt.project.forge.call(forge -> forge.open(proposal));
            if (proposed.state() != State.OPEN) {
                throw RetryLater.because("pull request " + proposed.number() + " was merged or closed during the push");
            }
            opened(attempt, open, base, proposed);
        }
    }

    /** Reports the pull request as opened, after a full read, since only that has its checks and reviews. */
    private static void opened(Attempt attempt, OpenPr open, String base, PullRequest pr) {
        PullRequest whole = read(attempt, pr.number());
        if (!whole.targets(base)) {
            throw RetryLater.because("pull request " + pr.number() + " was given another base during the push");
        }
        attempt.tell(now -> new PrOpened(now, open.commit(), whole));
        attempt.tell(now -> new PrSeen(now, whole, false));
    }
}
