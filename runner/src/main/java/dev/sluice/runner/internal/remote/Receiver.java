package dev.sluice.runner.internal.remote;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.Project;
import dev.sluice.runner.internal.agent.Answers;
import dev.sluice.runner.internal.agent.Dialect;
import dev.sluice.runner.internal.agent.Ended;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.BranchHandover;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.job.Results;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.secret.LearntSecrets;
import dev.sluice.runner.internal.wire.JobEnding;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Takes a job that is over on its worker to its result. Of the worker it believes only the answer and the files: what the
 * branch holds, and what bars its push, the engine finds out for itself.
 */
record Receiver(Project project, Clone ownClone, LearntSecrets learnt, Clock clock) {
    JobResult collect(PlacedJob placed) {
        JobFolder job = placed.job;
        JobResult result = job.result().once(() -> {
            Start start = job.start()
                    .read()
                    .orElseThrow(() -> ServiceException.rejected("the record of the job's start is gone"));
            JobResult.Builder builder = JobResult.builder().number(job.id().number());
            Optional<String> loss = placed.loss().read();
            if (loss.isPresent()) {
                builder.answer(job.answer().once(() -> lost(job, start, loss.get())));
            } else {
                take(placed, start, builder);
            }
            if (!start.stage().changesFiles() && !start.stage().verifiesDeploy()) {
                // A verdict is for the commit that the agent was shown, even if the branch has moved since.
                ownClone.discardChanges(job.id().branch(), start.commit());
            }
            return Results.measured(builder, ownClone, job.id().branch(), start);
        });
        placed.clearArrival();
        return result;
    }

    /** What the job had used is read from the output that got here, so that budgets count it. */
    private Answer lost(JobFolder job, Start start, String reason) {
        Ended ended = new Ended(start.stage(), job.agent(), new Exit(Exit.Cause.VANISHED, -1), clock.instant());
        Answer soFar = Dialect.of(project.agentProgram().forStage(start.stage()).type())
                .answer(ended);
        return Results.failed(Failure.LOST, reason, Optional.of(soFar));
    }

    private void take(PlacedJob placed, Start start, JobResult.Builder result) {
        JobFolder job = placed.job;
        JobEnding ending = JobEnding.in(placed.arrival())
                .read()
                .orElseThrow(() -> ServiceException.rejected("the worker's parcel has no ending"));
        learnt.learn(ending.secrets());
        job.texts().forEach((name, file) -> {
            if (Files.exists(placed.arrival().resolve(name))) {
                Disk.makeFolder(Objects.requireNonNull(file.getParent()));
                Disk.move(placed.arrival().resolve(name), file);
            }
        });
        result.answer(job.answer().once(() -> answer(ending, start, placed.placement.worker())))
                .conflicts(ending.conflicts())
                .unkept(ending.unkept());
        ending.head().filter(head -> start.stage().changesFiles()).ifPresent(head -> takeCommits(placed, start, head));
    }

    /** A failure that a person has to mend on one machine says which. */
    private static Answer answer(JobEnding ending, Start start, String worker) {
        Answer answer = Answers.validate(start.stage(), ending.answer());
        return isMachinesFault(answer)
                ? answer.toBuilder()
                        .text("on worker " + worker + ", " + answer.text())
                        .build()
                : answer;
    }

    static boolean isMachinesFault(Answer answer) {
        return answer.failure()
                .filter(Set.of(Failure.AUTH, Failure.BILLING, Failure.MISSING_PROGRAM)::contains)
                .isPresent();
    }

    private void takeCommits(PlacedJob placed, Start start, String head) {
        BranchHandover handover = ownClone.handover(placed.job.id().branch());
        String made = new JobFolder.Entry<>(placed.job.path().resolve("commit.json"), String.class).once(() -> {
            ownClone.packs().unpackStrictly(placed.arrival());
            return handover.remake(
                    start.commit(),
                    head,
                    Prose.inert(start.commitMessage(), start.ticket()),
                    Optional.of(project.lessonPaths())
                            .filter(any -> start.stage().access() == Stage.Access.EDIT_LESSONS));
        });
        handover.advance(start.commit(), made);
    }
}
