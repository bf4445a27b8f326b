package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BranchNames;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.Claim.Authorship;
import dev.sluice.runner.internal.rules.BranchPrefix;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What follows from a project's branch prefix, which may have been another before, and which people may use too. */
record Naming(Project project, Clone ownClone, JobFolders folders, Provenance provenance, Jobs jobs) {
    Optional<Whereabouts> whereabouts(Claim claim) {
        Card card = claim.card();
        Optional<BranchPrefix> present = BranchPrefix.in(card.branch(), card);
        if (present.isEmpty() || isUnderWay(claim)) {
            return Optional.empty();
        }
        BranchNames names = ownClone.names();
        Set<String> inRepository = names.inRepository();
        if (present.get().equals(prefix())) {
            names.requireRoom(prefix().text(), inRepository);
        }
        List<String> namesakes = nearestFirst(inRepository.stream(), card);
        boolean hasChoice = !present.get().equals(prefix())
                || namesakes.stream()
                        .anyMatch(branch -> !BranchPrefix.in(branch, card).equals(present));
        return Optional.of(new Whereabouts(
                nearestFirst(provenance.recordedBranches(card).stream(), card),
                namesakes.stream()
                        .filter(branch -> hasChoice && wasPushedFor(claim, branch))
                        .toList(),
                names.isInClone(card.branch()) || (present.get().isUsual() && inRepository.contains(card.branch()))));
    }

    /** Once a ticket has a pull request the branch is its own, whatever people have since made of its commits. */
    void noteIfCommon(Claim claim) {
        String branch = claim.card().branch();
        if (!prefix().isUsual() && branch.startsWith(prefix().text()) && !claim.hasPullRequest()) {
            ownClone.names().noteCommon(branch);
        }
    }

    /** A job that has been started stays where it is, and a watch needs no branch. */
    boolean mustLeave(Claim claim) {
        String branch = claim.card().branch();
        return !claim.order().stage().verifiesDeploy()
                && !provenance.isAnothers(claim.card())
                && !hasStarted(claim)
                && ownClone.branches().isPersons(branch);
    }

    /** The clone keeps the work under both names, so a crash before the ticket is stored loses none. */
    void move(String branch, String other) {
        ownClone.names().copy(branch, other);
        jobs.dropWorktree(branch, false);
        Path from = folders.ofBranch(branch);
        if (Disk.isFolder(from) && !Files.exists(folders.ofBranch(other))) {
            Disk.move(from, folders.ofBranch(other));
        }
    }

    private boolean hasStarted(Claim claim) {
        Path folder = folders.ofBranch(claim.card().branch());
        return LostJobs.wasBegun(claim, folder)
                && JobFolder.in(folder, claim.job()).start().exists();
    }

    private boolean isUnderWay(Claim claim) {
        return claim.hasPullRequest()
                || provenance.isRecorded(claim.card())
                || (claim.order().number() > 1
                        && ownClone.names().isInClone(claim.card().branch()))
                || hasStarted(claim);
    }

    /** After a prefix that ends in a slash, the rest of the name can't be the end of another card's key. */
    private boolean wasPushedFor(Claim claim, String branch) {
        BranchPrefix prefix = BranchPrefix.in(branch, claim.card()).orElseThrow();
        if (!prefix.isUsual() && !ownClone.names().isMarked(branch)) {
            return false;
        }
        Card there = claim.card().toBuilder().branch(branch).build();
        Authorship authorship =
                provenance.examine(new Claim(there, claim.order(), claim.token(), claim.decidedAt(), false));
        return authorship == Authorship.UNRECORDED
                || (authorship == Authorship.OWN
                        && !prefix.isUsual()
                        && prefix.text().endsWith("/"));
    }

    /** The names that are made from the card's key. A longer one was taken later. */
    private static List<String> nearestFirst(Stream<String> branches, Card card) {
        Optional<BranchPrefix> present = BranchPrefix.in(card.branch(), card);
        return branches.filter(branch -> BranchPrefix.in(branch, card).isPresent())
                .sorted(Comparator.comparing((String branch) ->
                                !BranchPrefix.in(branch, card).equals(present))
                        .thenComparing(String::length, Comparator.reverseOrder())
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private BranchPrefix prefix() {
        return BranchPrefix.of(project.branchPrefix());
    }
}
