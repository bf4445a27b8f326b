package dev.sluice.runner.internal.engine;

import dev.sluice.port.Answer;
import dev.sluice.port.Check;
import dev.sluice.port.Failure;
import dev.sluice.port.Forge;
import dev.sluice.port.MergeQueue;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Effect.CollectJob;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobBriefed;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.internal.PrRules;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Starts, collects and stops jobs. Only a start waits for the repository, so that a job can always be ended. */
final class JobErrands {
    private JobErrands() {}

    static void start(Trip trip, StartJob start) {
        int number = start.order().number();
        Errands.unlessRejected(
                trip,
                () -> {
                    Ownership.claim(trip, start.order());
                    JobOrder order = withLatestText(trip, start.order());
                    JobRequest request = request(trip, order);
                    if (trip.isWanted()) {
                        // A cap may have been lowered since the start was decided. A job that was launched before goes
                        // on.
                        boolean affordable = request.order().stage() == Stage.WATCH
                                || !trip.allowance().isSpent();
                        trip.site.git.run(git -> trip.site.jobs.start(request, () -> affordable && trip.isWanted()));
                        if (!order.equals(start.order())) {
                            trip.tell(now -> new JobBriefed(now, number, order.brief()));
                        }
                        trip.tell(now -> new JobStarted(now, number));
                    } else {
                        stop(trip, new StopJob(number));
                    }
                },
                (now, reason) -> new JobAborted(now, number, reason));
    }

    static void collect(Trip trip, CollectJob collect) {
        JobId job = new JobId(trip.ticket().branch(), collect.job());
        end(trip, job, () -> Optional.of(trip.site.jobs.collect(job)));
    }

    static void stop(Trip trip, StopJob stop) {
        JobId job = new JobId(trip.ticket().branch(), stop.job());
        end(trip, job, () -> {
            trip.site.jobs.stop(job);
            return wasLaunched(trip, job) ? Optional.of(trip.site.jobs.collect(job)) : Optional.empty();
        });
    }

    static void dropWorktree(Trip trip, DropWorktree drop) {
        if (trip.isWanted()) {
            trip.site.jobs.dropWorktree(trip.ticket().branch(), drop.merged());
        }
    }

    /** Books what the job used and tells its machine, once, whether the job finished or was stopped. */
    private static void end(Trip trip, JobId job, Supplier<Optional<JobResult>> ending) {
        Optional<JobResult> ended;
        try {
            ended = ending.get();
        } catch (RuntimeException failure) {
            if (!isHopeless(trip, job, failure)) {
                throw failure;
            }
            ended = Optional.of(uncollected(trip, job, String.valueOf(failure.getMessage())));
        }
        ended.ifPresent(result -> trip.onLoop(world -> world.jobs
                .close(trip.ticket(), job.number(), result.spend(), world.now())
                .ifPresent(row -> {
                    world.holds.jobEnded(trip.site, row, result);
                    trip.decide(new JobEnded(world.now(), result));
                })));
    }

    /** A job that the machine has stopped mustn't keep its slot for ever because its work can't be committed. */
    private static boolean isHopeless(Trip trip, JobId job, RuntimeException failure) {
        if (failure instanceof ServiceException refusal && refusal.kind() == ServiceException.Kind.REJECTED) {
            return true;
        }
        return trip.parcel.attempts() >= NotNow.ATTEMPTS_WORTH_AWAITING
                && !trip.ticket().position().awaitsJob(job.number(), trip.now())
                && trip.site.jobs.hasEnded(job);
    }

    /** The call was paid for, and whatever it changed is only in the worktree. */
    private static JobResult uncollected(Trip trip, JobId job, String reason) {
        Optional<Answer> answer = trip.site.jobs.answer(job);
        return JobResult.builder()
                .number(job.number())
                .answer(Answer.builder()
                        .failure(Failure.AGENT_ERROR)
                        .text(reason)
                        .tokens(answer.map(Answer::tokens).orElse(0L))
                        .costUsd(answer.map(Answer::costUsd).orElse(0.0))
                        .build())
                .head("")
                .differsFromBase(false)
                .addUnkept("all that job " + job.number() + " changed, since it couldn't be collected: " + reason)
                .build();
    }

    private static boolean wasLaunched(Trip trip, JobId job) {
        return trip.site.jobs.logs(job).stream().anyMatch(Files::exists)
                || trip.site.jobs.answer(job).isPresent();
    }

    /**
     * The order with the card's text as it is now, since the last poll may be older than an edit.
     *
     * @throws NotNow if the card is gone or a stranger has edited it. The machine is told and withdraws the start, unless a
     *     newer read has overtaken this one
     */
    private static JobOrder withLatestText(Trip trip, JobOrder order) {
        if (order.stage() == Stage.WATCH
                || wasLaunched(trip, new JobId(trip.ticket().branch(), order.number()))) {
            return order;
        }

        Brief known = trip.ticket().facts().brief().orElse(order.brief());
        boolean rereads = order.stage() != Stage.PREVALIDATE
                && !order.opensRun()
                && trip.site.board.block().isEmpty();
        Optional<Brief> latest = rereads ? reread(trip, known) : Optional.of(known);
        return JobOrder.builder()
                .from(order)
                .brief(latest.orElseThrow(() -> NotNow.because("the card is gone, or a stranger has edited it")))
                .build();
    }

    /** Empty if no job may have the card's text. */
    private static Optional<Brief> reread(Trip trip, Brief known) {
        try {
            return trip.readCard().flatMap(card -> {
                Optional<Event> news = CardText.news(trip.ticket(), card, trip.now());
                return news.filter(EditedByStranger.class::isInstance).isPresent()
                        ? Optional.empty()
                        : Optional.of(news.isPresent() ? CardText.brief(card) : known);
            });
        } catch (NotNow | ServiceException boardIsDown) {
            // Work goes on. The card is read before any push or merge, and an edit is reviewed then.
            return Optional.of(known);
        }
    }

    private static JobRequest request(Trip trip, JobOrder order) {
        String branch = trip.ticket().branch();
        Link<Forge> forge = trip.site.forge;
        Set<String> mergedHeads = !order.opensRun()
                ? Set.of()
                : forge.call(service -> service.onBranch(branch)).stream()
                        .filter(pr -> pr.state() == PullRequest.State.MERGED)
                        .map(PullRequest::head)
                        .collect(Collectors.toSet());
        List<String> threads = order.reworks()
                .map(pr -> forge.call(service -> service.unresolvedThreads(pr.number())))
                .orElse(List.of());
        Map<String, String> output = order.reworks()
                .flatMap(JobErrands::failingCommit)
                .map(commit -> forge.call(service -> service.failingOutput(commit)))
                .orElse(Map.of());
        Allowance allowance = trip.allowance();
        // A deploy that has gone out is verified whatever has been spent, but then by the verify command alone.
        JobOrder affordable = order.stage() == Stage.WATCH && allowance.isSpent()
                ? JobOrder.builder().from(order).withoutAgent(true).build()
                : order;
        return new JobRequest(branch, affordable, mergedHeads, threads, output, allowance.usd(), allowance.tokens());
    }

    private static Optional<String> failingCommit(PullRequest pr) {
        return PrRules.checks(pr, Check.State.FAILED).isEmpty()
                ? pr.mergeQueue().flatMap(MergeQueue::removal).flatMap(MergeQueue.Removal::commit)
                : Optional.of(pr.head());
    }
}
