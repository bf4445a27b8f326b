package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.Results;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Effect.WriteNote;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobBriefed;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.Event.PreflightEnded;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Starts, collects and stops jobs. Only a start waits for the repository, so that a job can always be ended. */
final class JobHandlers {
    private JobHandlers() {}

    static void start(Attempt attempt, StartJob start) {
        int number = start.order().number();
        attempt.ifRejected((now, reason) -> new JobAborted(now, number, reason));
        Ownership.claim(attempt, start.order());
        JobRequest request = request(attempt, JobBrief.fetch(attempt, start.order()));
        JobOrder order = request.order();
        if (attempt.isWanted()) {
            if (!attempt.project.git.call(git -> attempt.project.jobs.start(request, attempt::mayLaunch))) {
                throw RetryLater.forRoom("no worker took the job");
            }
            if (!order.equals(start.order())) {
                attempt.tell(now -> new JobBriefed(now, number, order.brief()));
            }
            attempt.tell(now -> new JobStarted(now, number));
        } else {
            stop(attempt, new StopJob(number));
        }
    }

    static void collect(Attempt attempt, CollectJob collect) {
        JobId job = attempt.ticket().jobId(collect.job());
        end(attempt, job, () -> Optional.of(attempt.project.jobs.collect(job)));
    }

    static void stop(Attempt attempt, StopJob stop) {
        JobId job = attempt.ticket().jobId(stop.job());
        end(attempt, job, () -> {
            attempt.project.jobs.stop(job);
            return attempt.project.jobs.wasLaunched(job)
                    ? Optional.of(attempt.project.jobs.collect(job))
                    : Optional.empty();
        });
    }

    static void dropWorktree(Attempt attempt, DropWorktree drop) {
        if (attempt.isWanted()) {
            attempt.project.jobs.dropWorktree(attempt.branch(), drop.merged());
        }
    }

    static void preflight(Attempt attempt, Preflight preflight) {
        attempt.ifRejected((now, reason) -> new PreflightEnded(now, Optional.of(reason)));
        Optional<String> base = attempt.project.config.base();
        Optional<String> failure =
                attempt.project.forge.call(forge -> refusal(forge, base)).or(attempt.project.jobs::preflight);
        attempt.tell(now -> new PreflightEnded(now, failure));
    }

    /** A folder that can't be written is reported once: trying again would hold up the ticket's later jobs. */
    static void writeNote(Attempt attempt, WriteNote note) {
        String key = attempt.ticket().key().replace("#", "").replaceAll("[^\\p{L}\\p{N}_-]", "-");
        Path folder = attempt.project.notes.resolve(attempt.project.name());
        try {
            Files.createDirectories(folder);
            Files.write(
                    folder.resolve(key + "-pr" + note.number() + ".md"),
                    note.text().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new ServiceException(ServiceException.Kind.REJECTED, e.toString(), e);
        }
    }

    /** Records what the job used and tells its machine, once, whether the job finished or was stopped. */
    private static void end(Attempt attempt, JobId job, Supplier<Optional<JobResult>> ending) {
        Optional<JobResult> ended;
        try {
            ended = ending.get();
        } catch (RuntimeException failure) {
            if (!isHopeless(attempt, job, failure)) {
                throw failure;
            }
            ended = Optional.of(
                    Results.uncollected(job, attempt.project.jobs.answer(job), String.valueOf(failure.getMessage())));
        }
        ended.ifPresent(result -> attempt.onLoop(state -> state.jobs
                .close(attempt.ticket(), job.number(), result, state.now())
                .ifPresent(row -> {
                    state.holds.jobEnded(attempt.project, row, result);
                    attempt.decide(new JobEnded(state.now(), result));
                })));
    }

    /** Whether to give up collecting a job. One that was stopped mustn't keep its slot for ever. */
    private static boolean isHopeless(Attempt attempt, JobId job, RuntimeException failure) {
        if (failure instanceof ServiceException refusal && refusal.kind() == ServiceException.Kind.REJECTED) {
            return true;
        }
        return attempt.entry.attempts() >= RetryLater.ATTEMPTS_WORTH_AWAITING
                && !attempt.ticket().position().awaitsJob(job.number(), attempt.now())
                && attempt.project.jobs.hasEnded(job);
    }

    private static JobRequest request(Attempt attempt, JobBrief brief) {
        JobOrder order = brief.order();
        String branch = attempt.branch();
        ServiceCaller<Forge> forge = attempt.project.forge;
        Set<String> mergedHeads = !order.opensRun()
                ? Set.of()
                : forge.call(service -> service.onBranch(branch)).stream()
                        .filter(pr -> pr.state() == PullRequest.State.MERGED)
                        .map(PullRequest::head)
                        .collect(Collectors.toSet());
        List<String> threads = order.reworks()
                .map(pr -> forge.call(service -> service.unresolvedThreads(pr.number())))
                .orElse(List.of());
        Map<String, String> output =
                order.reworks().map(pr -> failingOutput(forge, pr)).orElse(Map.of());
        Allowance allowance = attempt.allowance();
        return new JobRequest(
                branch,
                order,
                mergedHeads,
                threads,
                output,
                allowance.usd(),
                allowance.tokens(),
                brief.background(),
                brief.downloads());
    }

    /** A failing check is named even if the forge has no output for it: a retry's history no longer names it. */
    private static Map<String, String> failingOutput(ServiceCaller<Forge> forge, PullRequest pr) {
        Map<String, String> output = new HashMap<>();
        pr.checkNames(Check.State.FAILED).forEach(name -> output.put(name, ""));
        failingCommit(pr).ifPresent(commit -> output.putAll(forge.call(service -> service.failingOutput(commit))));
        return output;
    }

    private static Optional<String> failingCommit(PullRequest pr) {
        return pr.checkNames(Check.State.FAILED).isEmpty()
                ? pr.mergeQueue().flatMap(MergeQueue::removal).flatMap(MergeQueue.Removal::commit)
                : Optional.of(pr.head());
    }

    /** Why the forge would take no merge, if so. The preflight reports that, so it is noted as no outage. */
    private static Optional<String> refusal(Forge forge, Optional<String> base) {
        try {
            forge.checkMerging(base);
            return Optional.empty();
        } catch (ServiceException e) {
            return switch (e.kind()) {
                case UNAUTHORIZED -> Optional.of("the forge refuses Sluice's credentials: " + e.getMessage());
                case REJECTED -> Optional.of("the forge would take no merge: " + e.getMessage());
                default -> throw e;
            };
        }
    }
}
