package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Caches;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.agent.HookVariables;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Box;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tickets' worktrees and their hooks. A hook is supervised like a job, so a restart waits for it and doesn't repeat it. */
record Workspaces(Project project, JobFolders folders, Clone ownClone, Confiner confiner) {
    private static final Logger LOG = LoggerFactory.getLogger(Workspaces.class);
    private static final int QUOTED_BYTES = 2000;

    Caches caches() {
        return new Caches(folders.root().resolveSibling("caches"));
    }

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
            run(Hook.AFTER_RUN, job, start, () -> true).ifPresent(failure -> warn(start.ticket(), failure));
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
                .flatMap(worktree -> run(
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
        Optional<Answer> failure = run(hook, job, start, wanted);
        if (failure.isEmpty() && job.hook(hook).wasLaunched()) {
            ownClone.noteHook(job.id().branch(), hook == Hook.AFTER_CREATE);
        }
        return failure;
    }

    private Optional<Answer> run(Hook hook, JobFolder job, Start start, BooleanSupplier wanted) {
        Map<String, String> variables = Map.of(
                "SLUICE_TICKET",
                start.ticket(),
                "SLUICE_STAGE",
                start.stage().key(),
                "SLUICE_TASK",
                start.task().orElse(start.stage().key()));
        return run(hook, job.hook(hook), Purpose.of(start.stage()), Path.of(start.directory()), variables, wanted);
    }

    private Optional<Answer> run(
            Hook hook,
            Supervised run,
            Purpose role,
            Path worktree,
            Map<String, String> variables,
            BooleanSupplier wanted) {
        return hook.script(project.hooks()).flatMap(script -> {
            List<String> passed = HookVariables.of(project);
            Invocation command = Invocation.shell(
                            script, worktree, project.hooks().timeout())
                    .withEnvironment(passed, withCaches(variables, passed));
            Needs needs = confiner.needsOfScript(role, script, worktree).build();
            Exit exit = run.run(confiner.confine(run, command, needs), wanted);
            Box box = Box.of(run);
            box.empty();
            return exit.succeeded()
                    ? Optional.empty()
                    : Optional.of(new FailureReason(run, exit, ownClone.secrets())
                            .reword(Ended.failure(
                                    "the " + hook.key() + " hook", exit, box.explain(run.tail(QUOTED_BYTES)))));
        });
    }

    /** What a hook installs must be where the agent will look for it. */
    private Map<String, String> withCaches(Map<String, String> variables, List<String> passed) {
        boolean authorUsesCaches = Stream.of(Stage.values())
                .filter(Stage::changesFiles)
                .anyMatch(stage -> {
                    AgentProgram author = project.agentProgram().forStage(stage);
                    return Dialect.of(author.type()).usesCaches(author, stage);
                });
        Map<String, String> all = new HashMap<>(variables);
        if (!confiner.isEnabled() && project.agent().isEmpty() && authorUsesCaches) {
            all.putAll(caches().open(passed));
        }
        return all;
    }

    private static void warn(String subject, Answer failure) {
        LOG.warn("{}: {}", subject, failure.text());
    }
}
