package dev.sluice.runner.internal.job;

import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.agent.AgentCall;
import dev.sluice.runner.internal.agent.AnswerSchema;
import dev.sluice.runner.internal.agent.Caches;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.ModelAccess;
import dev.sluice.runner.internal.agent.VerifyScript;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Callee;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import dev.sluice.workflow.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Launches the agent, or the verify command, of a job whose worktree and prompt are ready. */
record AgentLauncher(
        Project project,
        Clone ownClone,
        Confiner confiner,
        ModelAccess access,
        Caches caches,
        HostAgents hostAgents,
        Runnable onJobEnd,
        List<String> afterJob) {

    void launch(JobFolder job, JobRequest request, Path directory, BaseFiles base) throws IOException {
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
                .addAllRead(call.filesToRead());
        if (call.confined()) {
            Dialect.of(program.type()).prepareSandbox(call, needs);
        }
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
    Optional<AgentProgram> program(JobOrder order) {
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
                caches,
                confiner.isEnabled());
    }

    private void supervise(JobFolder job, Invocation command, Needs.Builder needs) {
        job.agent().launch(confiner.confine(job.agent(), command, needs.build()).followedBy(afterJob), onJobEnd);
    }

    boolean needsNoAgent(JobOrder order) {
        return order.stage().verifiesDeploy()
                && (order.withoutAgent() || project.verify().orElseThrow().type() == Verify.Type.COMMAND);
    }
}
