package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.git.PastWork;
import dev.sluice.runner.internal.git.PastWork.Commit;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.job.Claim.Authorship;
import dev.sluice.runner.internal.rules.BranchPrefix;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.internal.Titles;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out whose work a branch holds: from the record beside its jobs, or where there is none, from its commits. */
record Provenance(Project project, Path projectFolder, Clone ownClone, JobFolders folders) {

    boolean isAnothers(Card card) {
        return owner(card).filter(owner -> !owner.is(card)).isPresent();
    }

    boolean ranFor(Card card) {
        try {
            return isRecorded(card) || !recordedBranches(card).isEmpty();
        } catch (ServiceException | SluiceException unreadable) {
            // The engine's loop asks this, and one card's folder mustn't stop it.
            return false;
        }
    }

    boolean isRecorded(Card card) {
        return owner(card).filter(owner -> owner.is(card)).isPresent();
    }

    /** The branches on which jobs are recorded for the card, under whichever prefix the project had. */
    List<String> recordedBranches(Card card) {
        return folders.branches().stream()
                .filter(branch -> BranchPrefix.in(branch, card).isPresent()
                        && isRecorded(card.toBuilder().branch(branch).build()))
                .toList();
    }

    Authorship examine(Claim claim) {
        Card card = claim.card();
        if (isAnothers(card)) {
            return Authorship.ANOTHER_CARDS;
        }
        Optional<Owner> owner = owner(card);
        if (continuesOwnWork(claim, owner)) {
            return !claim.hasPullRequest() && lostJobsPushed(claim) ? Authorship.UNRECORDED : Authorship.OWN;
        }
        return owner.isEmpty() && isAnothersInAnotherProject(card) ? Authorship.ANOTHER_CARDS : byCommits(claim);
    }

    private Optional<Owner> owner(Card card) {
        return Owner.of(folders.ofBranch(card.branch())).read();
    }

    private boolean continuesOwnWork(Claim claim, Optional<Owner> owner) {
        JobOrder order = claim.order();
        boolean midRun = !order.opensRun() && !order.stage().screensTicket();
        return claim.hasPullRequest()
                || (order.number() > 1 && (owner.isPresent() || midRun))
                || LostJobs.wasBegun(claim, folders.ofBranch(claim.card().branch()));
    }

    /** What is only in the clone can be set aside, but the next job would take in whatever was pushed. */
    private boolean lostJobsPushed(Claim claim) {
        String branch = claim.card().branch();
        Path folder = folders.ofBranch(branch);
        return !LostJobs.wasBegun(claim, folder)
                && LostJobs.facing(claim, folder)
                        .firstCommit()
                        .filter(commit -> ownClone.pastWork().wasPushedBeyond(branch, commit))
                        .isPresent();
    }

    /** That project may have been renamed or removed, so that the engine knows nothing of its tickets. */
    private boolean isAnothersInAnotherProject(Card card) {
        Path within = projectFolder.relativize(folders.ofBranch(card.branch()));
        return Disk.children(projectFolder.resolve("..").normalize()).stream()
                .filter(Disk::isFolder)
                .flatMap(other -> Owner.of(other.resolve(within)).read().stream())
                .anyMatch(owner -> !owner.is(card) && owner.repository().equals(Repository.identify(project.repo())));
    }

    private Authorship byCommits(Claim claim) {
        Card card = claim.card();
        PastWork.Found found = ownClone.pastWork().on(card.branch());
        List<Commit> forThisKey = Stream.concat(found.inClone().stream(), found.inRepository().stream())
                .filter(commit -> Titles.names(commit.subject(), card.key()))
                .toList();
        if (forThisKey.stream().anyMatch(commit -> predates(commit, card))) {
            return Authorship.ANOTHER_CARDS;
        }
        if (claim.order().number() == 1) {
            boolean namesThisCard =
                    forThisKey.stream().anyMatch(commit -> CommitMessages.isFor(card, commit.subject()));
            // Every local board counts from T-1, whereas on another board a different title is an edit or a person's.
            if (project.board().isEmpty() && !forThisKey.isEmpty() && !namesThisCard) {
                return Authorship.ANOTHER_CARDS;
            }
            if (namesThisCard || !found.inClone().isEmpty()) {
                return Authorship.UNRECORDED;
            }
        }
        return Stream.of(found.inClone(), found.inRepository())
                        .anyMatch(commits -> !commits.isEmpty() && predates(commits.get(0), card))
                ? Authorship.UNRECORDED
                : Authorship.OWN;
    }

    /** Git keeps whole seconds of real time, so a card from the future says nothing. */
    private static boolean predates(Commit commit, Card card) {
        return commit.at().isBefore(card.createdAt().truncatedTo(ChronoUnit.SECONDS))
                && card.createdAt().isBefore(Instant.now());
    }
}
