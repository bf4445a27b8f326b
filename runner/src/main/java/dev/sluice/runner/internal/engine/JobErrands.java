package dev.sluice.runner.internal.engine;

import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.store.CollectJob;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event.JobAborted;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Event.JobStarted;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Spend;
import dev.sluice.workflow.internal.PrRules;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Starts, collects and stops jobs. Only a start waits for the repository, so that a job can always be ended. */
final class JobErrands {
    private JobErrands() {}

    static void start(Trip trip, StartJob start) {
        int number = start.order().number();
        Errands.unlessRejected(
                trip,
                () -> {
                    JobRequest request = request(trip, start.order());
                    if (trip.isWanted()) {
                        trip.site.git.run(git -> trip.site.jobs.start(request, trip::isWanted));
                        trip.tell(now -> new JobStarted(now, number));
                    } else {
                        stop(trip, new StopJob(number));
                    }
                },
                (now, reason) -> new JobAborted(now, number, reason));
    }

    static void collect(Trip trip, CollectJob collect) {
        Ticket ticket = trip.ticket();
        Errands.unlessRejected(
                trip,
                () -> {
                    JobResult result = trip.site.jobs.collect(new JobId(ticket.branch(), collect.job()));
                    trip.onLoop(world -> world.jobs
                            .close(ticket, collect.job(), result.spend(), world.now())
                            .ifPresent(job -> world.holds.jobEnded(trip.site, job, result)));
                    trip.tell(now -> new JobEnded(now, result));
                },
                (now, reason) -> new JobAborted(now, collect.job(), reason));
    }

    static void stop(Trip trip, StopJob stop) {
        JobId job = new JobId(trip.ticket().branch(), stop.job());
        trip.site.jobs.stop(job);
        // What a stopped call had used by then counts against the day.
        if (trip.site.jobs.logs(job).stream().anyMatch(Files::exists)) {
            Spend spend = trip.site.jobs.collect(job).spend();
            trip.onLoop(world -> world.jobs
                    .close(trip.ticket(), stop.job(), spend, world.now())
                    .ifPresent(closed -> world.holds.checkBudget(trip.site)));
        }
    }

    static void dropWorktree(Trip trip, DropWorktree drop) {
        trip.site.jobs.dropWorktree(trip.ticket().branch(), drop.merged());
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
                .filter(pr -> !PrRules.checks(pr, Check.State.FAILED).isEmpty())
                .map(pr -> forge.call(service -> service.failingOutput(pr.head())))
                .orElse(Map.of());
        Budget budget = trip.site.project.policy().budget();
        Spend ticket = trip.ticket().facts().spent();
        Spend day = trip.spentToday();
        boolean capped = order.stage() != Stage.WATCH;
        OptionalDouble usd = DoubleStream.concat(
                        budget.usdPerTicket().stream().map(cap -> cap - ticket.usd()),
                        budget.usdPerDay().stream().map(cap -> cap - day.usd()))
                .filter(left -> capped && left > 0)
                .min();
        OptionalLong tokens = LongStream.concat(
                        budget.tokensPerTicket().stream().map(cap -> cap - ticket.tokens()),
                        budget.tokensPerDay().stream().map(cap -> cap - day.tokens()))
                .filter(left -> capped && left > 0)
                .min();
        return new JobRequest(branch, order, mergedHeads, threads, output, usd, tokens);
    }
}
