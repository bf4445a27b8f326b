package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.git.Repository;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Binds a branch to its card, and a job's folder to the decision that starts it. Jobs that the database doesn't know,
 * because it was restored from before them, are set aside with their commits: neither replayed nor deleted.
 */
record Binder(Project project, Clone ownClone, JobFolders folders, Jobs jobs) {
    private static final Logger LOG = LoggerFactory.getLogger(Binder.class);

    void bind(Claim claim) {
        Card card = claim.card();
        Path folder = folders.ofBranch(card.branch());
        LostJobs lost = LostJobs.facing(claim, folder);
        if (!lost.folders().isEmpty()) {
            setAside(
                    lost,
                    card,
                    folder.resolve("set-aside").resolve(claim.token().toString()));
        }
        Map<Integer, UUID> starts =
                new TreeMap<>(Owner.of(folder).read().map(Owner::starts).orElse(Map.of()));
        starts.put(claim.order().number(), claim.token());
        Owner.of(folder)
                .write(new Owner(
                        Repository.identify(project.repo()), card.id(), card.createdAt(), card.title(), starts));
    }

    /** The ticket takes along what its recorded jobs did. */
    void branchOff(Claim claim, String branch) {
        if (claim.order().number() > 1) {
            LostJobs.facing(claim, folders.ofBranch(claim.card().branch()))
                    .firstCommit()
                    .ifPresent(commit -> {
                        ownClone.pastWork().keepUnlessAt(branch, commit);
                        ownClone.discardChanges(branch, commit);
                    });
        }
    }

    private void setAside(LostJobs lost, Card card, Path place) {
        List<JobFolder> unknown = lost.folders();
        unknown.stream().filter(job -> !job.result().exists()).forEach(this::end);
        lost.firstCommit()
                .ifPresent(commit -> ownClone.pastWork()
                        .keepUnlessAt(card.branch(), commit)
                        .ifPresent(kept -> {
                            LOG.warn("{}: commits that the database doesn't know are kept as {}", card.key(), kept);
                            ownClone.discardChanges(card.branch(), commit);
                        }));
        Disk.makeFolder(place);
        // The first goes last, so that a repeat after a crash still finds where the branch stood.
        for (int i = unknown.size() - 1; i >= 0; i--) {
            Disk.move(unknown.get(i).path(), place.resolve(unknown.get(i).path().getFileName()));
        }
        LOG.warn("{}: jobs that the database doesn't know were moved to {}", card.key(), place);
    }

    /** Its work is committed, if it can be. */
    private void end(JobFolder job) {
        try {
            jobs.stop(job.id());
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            LOG.warn("The work of {} couldn't be committed: {}", job.path(), e.getMessage());
        }
    }
}
