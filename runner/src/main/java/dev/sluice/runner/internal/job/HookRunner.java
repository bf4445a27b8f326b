package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Caches;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.agent.HookVariables;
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

/** Runs a project's hooks. A hook is supervised like a job, so a restart waits for it and doesn't repeat it. */
record HookRunner(Project project, Clone ownClone, Confiner confiner, Caches caches) {
    private static final int QUOTED_BYTES = 2000;

    /** Returns the failure, if there is such a hook and it fails. */
    Optional<Answer> run(Hook hook, JobFolder job, Start start, BooleanSupplier wanted) {
        Map<String, String> variables = Map.of(
                "SLUICE_TICKET",
                start.ticket(),
                "SLUICE_STAGE",
                start.stage().key(),
                "SLUICE_TASK",
                start.task().orElse(start.stage().key()));
        return run(hook, job.hook(hook), Purpose.of(start.stage()), Path.of(start.directory()), variables, wanted);
    }

    Optional<Answer> run(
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
            all.putAll(caches.open(passed));
        }
        return all;
    }
}
