package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.agent.AttachedFile;
import dev.sluice.runner.internal.agent.Briefing;
import dev.sluice.runner.internal.agent.Conventions;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.PromptDiff;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.agent.PullRequestTemplate;
import dev.sluice.runner.internal.agent.Surroundings;
import dev.sluice.runner.internal.agent.VerifyScript;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Ready;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Unseen;
import dev.sluice.runner.internal.secret.RedactingStream;
import dev.sluice.workflow.JobOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Gets a job's worktree and prompt ready, and hands it to the launcher. */
record Starter(
        Project project,
        Clone ownClone,
        Confiner confiner,
        Workspaces workspaces,
        AgentLauncher launcher,
        Runnable onJobEnd) {

    /** Refuses a deploy watch whose command would be blind in this machine's sandbox. */
    void refuseBlindWatch(JobOrder order) {
        if (order.stage().verifiesDeploy()) {
            new Unseen(confiner)
                    .objection(project.verify().orElseThrow().command(), Optional.empty())
                    .ifPresent(reason -> {
                        throw ServiceException.rejected("the verify command " + reason);
                    });
        }
    }

    /** A watch gets a checkout of its own, since the ticket's branch is merged and may be gone. */
    Start checkOut(JobFolder job, Start start) {
        return start.in(
                start.stage().verifiesDeploy()
                        ? ownClone.repository().checkOut(ownClone.fetchedBase(), start.commit(), job.scratch())
                        : workspaces.checkOut(job.id().branch(), start.stage()));
    }

    void start(JobFolder job, JobRequest request, BooleanSupplier wanted) throws IOException {
        Start start = job.start().read().orElseThrow(() -> ServiceException.rejected("the job's folder is gone"));
        run(job, request, start, wanted).ifPresent(failure -> {
            job.answer().write(failure);
            onJobEnd.run();
        });
    }

    /** Returns the job's answer if its agent can't be started. */
    private Optional<Answer> run(JobFolder job, JobRequest request, Start start, BooleanSupplier wanted)
            throws IOException {
        BaseFiles base = ownClone.baseFiles();
        try {
            Optional<Answer> failure = job.ready().exists() || !wanted.getAsBoolean()
                    ? Optional.empty()
                    : getReady(job, request, start, base, wanted);
            if (!wanted.getAsBoolean()) {
                return Optional.of(Answer.failed(Failure.LOST, "the job was stopped before its agent started"));
            }
            if (failure.isEmpty()) {
                launcher.launch(job, request, Path.of(start.directory()), base);
            }
            return failure;
        } catch (UsageException badFile) {
            // A broken template or settings file is no ticket's fault, so like a missing program it holds dispatch.
            return Optional.of(Answer.failed(Failure.MISSING_PROGRAM, String.valueOf(badFile.getMessage())));
        }
    }

    /** Returns the job's answer if it can't go on. */
    private Optional<Answer> getReady(
            JobFolder job, JobRequest request, Start start, BaseFiles base, BooleanSupplier wanted) throws IOException {
        JobOrder order = request.order();
        List<String> conflicts = List.of();
        if (order.stage().verifiesDeploy()) {
            VerifyScript.install(
                    Path.of(start.directory()),
                    project.verify().orElseThrow(),
                    start.ticket(),
                    order.mergeCommit().orElseThrow());
        } else {
            Optional<Answer> failedHook = workspaces.beforeRun(job, start, wanted);
            if (failedHook.isPresent()) {
                return failedHook;
            }
            conflicts = order.mergesBase() ? ownClone.beginBaseMerge(request.branch()) : List.of();
        }
        if (!launcher.needsNoAgent(order)) {
            String prompt = ownClone.secrets().redact(Prompts.render(project, briefing(job, request, base, conflicts)));
            Disk.replace(
                    job.agent().stdin(),
                    launcher.program(order)
                            .map(agent -> Dialect.of(agent.type()).input(prompt))
                            .orElse(prompt));
        }
        job.ready().write(new Ready(conflicts));
        return Optional.empty();
    }

    private Briefing briefing(JobFolder job, JobRequest request, BaseFiles base, List<String> conflicts)
            throws IOException {
        boolean loadsSkills = launcher.program(request.order())
                .filter(agent -> agent.type() == AgentProgram.Type.CLAUDE)
                .isPresent();
        String conventions = Conventions.gather(base, job.path(), !loadsSkills);
        boolean showsChange = Prompts.showsChange(project, request.order());
        Path patch = PromptDiff.patchIn(job.path());
        if (showsChange) {
            // The agent may read this file, and a secret that the prompt cuts in two would no longer be recognised.
            try (OutputStream file = Files.newOutputStream(patch);
                    OutputStream redacted = new RedactingStream(file, ownClone.secrets())) {
                ownClone.branches().diff(request.branch(), redacted);
            }
        }
        List<AttachedFile> files = new AttachmentFiles(job).write(request.downloads(), ownClone.secrets());
        return new Briefing(
                request.order(),
                new Surroundings(request.background(), files, ownClone.secrets()),
                request.branch(),
                ownClone.fetchedBase(),
                conventions,
                PullRequestTemplate.shownTo(request.order(), base),
                showsChange ? Optional.of(patch) : Optional.empty(),
                request.threads(),
                request.failingOutput(),
                conflicts);
    }
}
