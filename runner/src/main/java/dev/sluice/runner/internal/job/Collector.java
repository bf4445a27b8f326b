package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder.Callee;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.log.TerminalText;
import dev.sluice.runner.internal.sandbox.BlindSpots;
import dev.sluice.runner.internal.sandbox.Box;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Safeguard;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** Takes a job from its end to its result: reads the answer, then commits or discards what was changed. */
record Collector(
        Project project, Clone ownClone, Confiner confiner, Clock clock, Workspaces workspaces, HostAgents hostAgents) {
    private static final int QUOTED_BYTES = 2000;

    /** Whatever still runs is ended first, so that nothing writes to the worktree while it is committed. */
    JobResult collect(JobFolder job) {
        job.hook(Hook.AFTER_CREATE).stop();
        job.hook(Hook.BEFORE_RUN).stop();
        if (job.agent().wasLaunched()) {
            job.agent().stop();
        }
        Optional<Start> start = job.start().read();
        JobResult result = job.result().once(() -> {
            Answer answer = end(job, start);
            return start.map(started -> settle(job, started, answer)).orElseGet(() -> withoutStart(job.id(), answer));
        });
        hostAgents.forget(job.id());
        Box.of(job.agent()).empty();
        Disk.delete(job.scratch());
        // Each of a ticket's jobs has a copy, and their folders are kept for weeks.
        new AttachmentFiles(job).delete();
        start.filter(started -> !started.stage().verifiesDeploy() && job.wasCalled())
                .ifPresent(started -> workspaces.afterRun(job, started));
        return result;
    }

    private Answer end(JobFolder job, Optional<Start> start) {
        if (job.runsInHost()) {
            Answer answer = hostAgents.end(job);
            return job.answer().once(() -> answer);
        }
        if (start.isEmpty() || !job.wasCalled()) {
            return job.answer()
                    .once(() ->
                            Answer.failed(Failure.LOST, "the job vanished or was stopped before its agent started"));
        }
        Ended ended =
                new Ended(start.orElseThrow().stage(), job.agent(), job.agent().await(), clock.instant());
        return job.answer().once(() -> {
            Callee callee = job.callee().read().orElseThrow();
            Answer answer = new FailureReason(ended.run(), ended.exit(), ownClone.secrets())
                    .reword(callee.program()
                            .map(type ->
                                    ended.allowingForFullDisk(Dialect.of(type).answer(ended)))
                            .orElseGet(() -> verdictOfCommand(ended)));
            return blindSpot(job, start.orElseThrow(), callee)
                    .map(reason -> allowingFor(reason, answer))
                    .orElse(answer);
        });
    }

    private Optional<String> blindSpot(JobFolder job, Start start, Callee callee) {
        return project.verify()
                .filter(verify -> start.stage().verifiesDeploy())
                .map(verify -> Safeguard.inCheckout(verify.command(), Path.of(start.directory()), verify.env()))
                .flatMap(safeguard -> BlindSpots.of(confiner, safeguard, job.agent()))
                .flatMap(callee.program().isPresent() ? BlindSpots::inScripts : BlindSpots::inScriptsOrOutput);
    }

    /** A watch that couldn't see can't call a deploy healthy. For any other answer, that may be the explanation. */
    private static Answer allowingFor(String blindSpot, Answer answer) {
        return answer.verdict().equals(Optional.of(Verdict.HEALTHY))
                ? answer.toBuilder()
                        .verdict(Verdict.STOOD_DOWN)
                        .text(("the verify command proves nothing, since it " + blindSpot + "\n\n" + answer.text())
                                .strip())
                        .build()
                : answer.toBuilder()
                        .text(answer.text() + "\n\nThe verify command " + blindSpot)
                        .build();
    }

    private static Answer verdictOfCommand(Ended ended) {
        String output = ended.run().tail(QUOTED_BYTES);
        return ended.exit().succeeded()
                ? Answer.builder()
                        .verdict(Verdict.HEALTHY)
                        .text(("the verify command passed\n\n" + TerminalText.plain(output)).strip())
                        .build()
                : Ended.failure(
                        "the verify command", ended.exit(), Box.of(ended.run()).explain(output));
    }

    private JobResult settle(JobFolder job, Start start, Answer answer) {
        JobResult.Builder result = JobResult.builder().number(job.id().number()).answer(answer);
        String branch = job.id().branch();
        if (keepsChanges(job, start.stage(), answer)) {
            if (start.stage().access() == Stage.Access.EDIT_LESSONS) {
                ownClone.keepOnly(branch, start.commit(), project.lessonPaths());
            }
            Clone.Uncommitted left = ownClone.commitLeftovers(
                    branch, start.commit(), Prose.inert(start.commitMessage(), start.ticket()));
            result.conflicts(left.conflicts());
            result.unkept(left.unkept());
        } else if (!start.stage().verifiesDeploy()) {
            ownClone.discardChanges(branch, start.commit());
            workspaces.afterVerdict(job, start);
        }
        return Results.measured(result, ownClone, branch, start);
    }

    /**
     * Unfinished development is kept for the next attempt. Unfinished lessons aren't, since nobody reviews them; nor is an
     * unfinished merge, in which a conflict that has no markers would pass for resolved.
     */
    private static boolean keepsChanges(JobFolder job, Stage stage, Answer answer) {
        boolean mustFinish = stage.access() == Stage.Access.EDIT_LESSONS
                || job.ready()
                        .read()
                        .filter(ready -> !ready.conflicts().isEmpty())
                        .isPresent();
        return stage.changesFiles()
                && job.wasCalled()
                && (!mustFinish || answer.verdict().equals(Optional.of(Verdict.DONE)));
    }

    /** Someone deleted the job's folder, or it was stopped before it had a worktree. */
    private JobResult withoutStart(JobId job, Answer answer) {
        boolean exists = ownClone.worktree(job.branch()).isPresent();
        return JobResult.builder()
                .number(job.number())
                .answer(answer)
                .head(exists ? ownClone.head(job.branch()) : "")
                .differsFromBase(exists && ownClone.differsFromBase(job.branch()))
                .build();
    }
}
