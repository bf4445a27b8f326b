package dev.sluice.runner.internal.job;

import dev.sluice.port.Card;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.PullRequestTemplate;
import dev.sluice.runner.internal.git.Clone;
import java.nio.file.Path;
import java.util.Optional;

/** The records that lie beside a project's jobs, on the engine's machine. */
public final class FolderRecords implements JobRecords {
    private final Clone clone;
    private final Provenance provenance;
    private final Naming naming;
    private final Binder binder;

    /** The jobs are those to stop, or whose worktree to drop, when a branch changes hands. */
    public FolderRecords(Project project, Path projectFolder, Clone clone, Jobs jobs) {
        JobFolders folders = JobFolders.in(projectFolder);
        this.clone = clone;
        this.provenance = new Provenance(project, projectFolder.toAbsolutePath().normalize(), clone, folders);
        this.naming = new Naming(project, clone, folders, provenance, jobs);
        this.binder = new Binder(project, clone, folders, jobs);
    }

    @Override
    public Claim.Authorship examine(Claim claim) {
        return provenance.examine(claim);
    }

    @Override
    public void bind(Claim claim) {
        binder.bind(claim);
    }

    @Override
    public void branchOff(Claim claim, String branch) {
        binder.branchOff(claim, branch);
    }

    @Override
    public Optional<Whereabouts> whereabouts(Claim claim) {
        return naming.whereabouts(claim);
    }

    @Override
    public boolean isTakenByPerson(Claim claim) {
        naming.noteIfCommon(claim);
        return naming.mustLeave(claim);
    }

    @Override
    public void move(String branch, String other) {
        naming.move(branch, other);
    }

    @Override
    public Optional<String> pullRequestTemplate(String title) {
        return PullRequestTemplate.find(clone.baseFiles(), title);
    }

    @Override
    public boolean ranFor(Card card) {
        return provenance.ranFor(card);
    }

    @Override
    public boolean isAnothers(Card card) {
        return provenance.isAnothers(card);
    }
}
