package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Purpose;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tickets' worktrees, and when each hook runs in them. */
record Workspaces(JobFolders folders, Clone ownClone, Confiner confiner, HookRunner hooks) {
    private static final Logger LOG = LoggerFactory.getLogger(Workspaces.class);

    /** A reviewer may run what a hook installed, so it gets a new worktree if an author could have changed that. */
    Path checkOut(String branch, Stage stage) {
        if (judgesInSandbox(stage) && ownClone.worktree(branch).isPresent() && !ownClone.isSetUpSealed(branch)) {
            drop(branch, false);
        }
        return ownClone.checkOut(branch);
    }

    /** Runs the hooks that precede an agent call, and returns the job's answer if one fails. */
    Optional<Answer> beforeRun(JobFolder job, Start start, BooleanSupplier wanted) {
        JobFolder.Entry<String> owner = owner(job.id().branch());
        if (!owner.exists() || ownClone.isNew(job.id().branch())) {
            Optional<Answer> failure = runAndSpare(Hook.AFTER_CREATE, job, start, wanted);
            if (failure.isPresent()) {
                return failure;
            }
            owner.write(start.ticket());
            ownClone.noteSetUp(job.id().branch());
        }
        return runAndSpare(Hook.BEFORE_RUN, job, start, wanted);
    }

    /** The job's work is committed by now, and the next job starts from a clean worktree, so these files go nowhere. */
    void afterRun(JobFolder job, Start start) {
        if (job.hook(Hook.AFTER_RUN).exit().isEmpty()
                && ownClone.worktree(job.id().branch()).isPresent()) {
            hooks.run(Hook.AFTER_RUN, job, start, () -> true).ifPresent(failure -> warn(start.ticket(), failure));
        }
    }

    /** What a reviewer's tests leave among the hooks' files costs the next reviewer no new worktree. */
    void afterVerdict(JobFolder job, Start start) {
        if (judgesInSandbox(start.stage())
                && ownClone.worktree(job.id().branch()).isPresent()) {
            ownClone.sealSetUp(job.id().branch());
        }
    }

    private boolean judgesInSandbox(Stage stage) {
        return confiner.isEnabled() && stage.judgesChange();
    }

    void drop(String branch, boolean merged) {
        Supervised hook = new Supervised(folders.ofBranch(branch).resolve(Hook.BEFORE_REMOVE.key()));
        String ticket = owner(branch).read().orElse("");
        ownClone.worktree(branch)
                .flatMap(worktree -> hooks.run(
                        Hook.BEFORE_REMOVE,
                        hook,
                        Purpose.DEVELOP,
                        worktree,
                        Map.of("SLUICE_TICKET", ticket),
                        () -> true))
                .ifPresent(failure -> warn(branch, failure));
        if (merged) {
            ownClone.branches().retire(branch);
        } else {
            ownClone.branches().dropWorktree(branch);
        }
        hook.delete();
        Disk.delete(owner(branch).file());
    }

    /** The ticket whose worktree is fully set up. Until this is written, each job tries the first hook again. */
    private JobFolder.Entry<String> owner(String branch) {
        return new JobFolder.Entry<>(folders.ofBranch(branch).resolve("worktree.json"), String.class);
    }

    private Optional<Answer> runAndSpare(Hook hook, JobFolder job, Start start, BooleanSupplier wanted) {
        Optional<Answer> failure = hooks.run(hook, job, start, wanted);
        if (failure.isEmpty() && job.hook(hook).wasLaunched()) {
            ownClone.noteHook(job.id().branch(), hook == Hook.AFTER_CREATE);
        }
        return failure;
    }

    private static void warn(String subject, Answer failure) {
        LOG.warn("{}: {}", subject, failure.text());
    }
}
