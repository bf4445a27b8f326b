package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.agent.AgentCall;
import dev.sluice.runner.internal.agent.AnswerSchema;
import dev.sluice.runner.internal.agent.AttachedFile;
import dev.sluice.runner.internal.agent.Briefing;
import dev.sluice.runner.internal.agent.Conventions;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.ModelAccess;
import dev.sluice.runner.internal.agent.PromptDiff;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.agent.PullRequestTemplate;
import dev.sluice.runner.internal.agent.Surroundings;
import dev.sluice.runner.internal.agent.VerifyScript;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Callee;
import dev.sluice.runner.internal.job.JobFolder.Ready;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import dev.sluice.runner.internal.sandbox.Unseen;
import dev.sluice.runner.internal.secret.RedactingStream;
import dev.sluice.workflow.JobOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Takes a job from the commit that it starts at to a running agent. */
record Starter(
        Project project,
        Clone ownClone,
        Confiner confiner,
        ModelAccess access,
        Workspaces workspaces,
        HostAgents hostAgents,
        Runnable onJobEnd,
        List<String> afterJob) {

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
                launch(job, request, Path.of(start.directory()), base);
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
        if (!needsNoAgent(order)) {
            String prompt = ownClone.secrets().redact(Prompts.render(project, briefing(job, request, base, conflicts)));
            Disk.replace(
                    job.agent().stdin(),
                    program(order)
                            .map(agent -> Dialect.of(agent.type()).input(prompt))
                            .orElse(prompt));
        }
        job.ready().write(new Ready(conflicts));
        return Optional.empty();
    }

    private Briefing briefing(JobFolder job, JobRequest request, BaseFiles base, List<String> conflicts)
            throws IOException {
        boolean loadsSkills = program(request.order())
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

    private void launch(JobFolder job, JobRequest request, Path directory, BaseFiles base) throws IOException {
        if (needsNoAgent(request.order())) {
            Verify verify = project.verify().orElseThrow();
            job.callee().write(Callee.VERIFY_COMMAND);
            supervise(
                    job,
                    Invocation.shell(VerifyScript.untilItPasses(), directory, verify.timeout())
                            .withEnvironment(verify.env(), Map.of()),
                    confiner.needsOfScript(Purpose.OPERATE, verify.command(), directory));
            return;
        }
        AgentCall call = call(job, request, directory, base);
        if (project.agent().isPresent()) {
            hostAgents.start(job, project.agent().orElseThrow(), call.assignment());
        } else {
            AgentProgram program = program(request.order()).orElseThrow();
            Needs.Builder needs = needs(program, call);
            Invocation hosted = Dialect.of(program.type()).hosted(command(program, call), confiner, needs);
            Invocation command = access.grant(program, request.order().stage(), hosted, needs);
            job.callee().write(Callee.of(program.type()));
            supervise(job, command, needs);
        }
    }

    private Needs.Builder needs(AgentProgram program, AgentCall call) {
        Stage stage = call.assignment().stage();
        Path worktree = call.assignment().worktree();
        Needs.Builder needs = confiner.needsOfProgram(Purpose.of(stage), Dialect.commandLine(program, stage))
                .worktree(worktree)
                .addAllRead(call.filesToRead())
                .blanks(call.confined() ? Dialect.of(program.type()).blanks(call) : List.of());
        project.verify()
                .filter(verify -> stage.verifiesDeploy())
                .ifPresent(verify -> needs.addAllPrograms(confiner.programsIn(verify.command())));
        return needs;
    }

    /** The usual stall timeout spares a program that is known to be waiting. One that the operator set spares none. */
    private static Invocation command(AgentProgram program, AgentCall call) {
        Dialect dialect = Dialect.of(program.type());
        Invocation command = dialect.command(program, call);
        return program.stallTimeout().isPresent() || call.assignment().stage().verifiesDeploy()
                ? command.withStallTimeout(program.stallTimeout())
                : command.withStallTimeout(program.effectiveStallTimeout()).withBusyWords(dialect.busyWords());
    }

    /** Empty if the agent runs in this process. */
    private Optional<AgentProgram> program(JobOrder order) {
        return project.agent().isPresent()
                ? Optional.empty()
                : Optional.of(project.agentProgram().forStage(order.stage()));
    }

    private AgentCall call(JobFolder job, JobRequest request, Path directory, BaseFiles base) throws IOException {
        JobOrder order = request.order();
        Stage stage = order.stage();
        Optional<Verify> watch = project.verify().filter(verify -> stage.verifiesDeploy());
        AgentProgram program = project.agentProgram().forStage(stage);
        Assignment assignment = Assignment.builder()
                .stage(stage)
                .task(order.name())
                .lens(order.lensName())
                .ticket(order.brief().key())
                .branch(request.branch())
                .base(ownClone.fetchedBase())
                .mergeCommit(order.mergeCommit())
                .prompt(Files.readString(job.agent().stdin()))
                .attachments(new AttachmentFiles(job).paths())
                .answerSchema(AnswerSchema.of(stage))
                .model(watch.flatMap(Verify::watchModel)
                        .or(() -> Optional.ofNullable(program.models().get(stage))))
                .effort(Optional.ofNullable(program.effort().get(stage)))
                .timeout(watch.map(Verify::timeout).or(program::timeout).orElse(project.agentTimeout()))
                .worktree(directory)
                .log(job.agent().stdout())
                .remainingUsd(request.remainingUsd())
                .remainingTokens(request.remainingTokens())
                .build();
        return new AgentCall(
                assignment,
                job.path(),
                Stream.concat(program.env().stream(), watch.stream().flatMap(verify -> verify.env().stream()))
                        .toList(),
                base,
                workspaces.caches(),
                confiner.isEnabled());
    }

    private void supervise(JobFolder job, Invocation command, Needs.Builder needs) {
        job.agent().launch(confiner.confine(job.agent(), command, needs.build()).followedBy(afterJob), onJobEnd);
    }

    private boolean needsNoAgent(JobOrder order) {
        return order.stage().verifiesDeploy()
                && (order.withoutAgent() || project.verify().orElseThrow().type() == Verify.Type.COMMAND);
    }
}
