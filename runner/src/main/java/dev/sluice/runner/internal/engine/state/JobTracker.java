package dev.sluice.runner.internal.engine.state;

import dev.sluice.port.Answer;
import dev.sluice.port.ModelUse;
import dev.sluice.runner.internal.store.PendingWrites;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which jobs are under way, and what each project's jobs have used each day. */
public final class JobTracker {
    private record JobKey(long ticket, int number) {}

    private record Day(String project, Instant midnight) {}

    private final Map<JobKey, JobRow> live = new LinkedHashMap<>();
    private final Map<Day, Spend> spent = new HashMap<>();
    private final PendingWrites writes;

    JobTracker(List<JobRow> live, PendingWrites writes) {
        this.writes = writes;
        live.forEach(job -> this.live.put(new JobKey(job.ticket(), job.number()), job));
    }

    /** The start of the day that the daily budget goes by. */
    public static Instant midnightBefore(Instant now) {
        return now.truncatedTo(ChronoUnit.DAYS);
    }

    public List<JobRow> live() {
        return List.copyOf(live.values());
    }

    public Optional<JobRow> find(long ticket, int number) {
        return Optional.ofNullable(live.get(new JobKey(ticket, number)));
    }

    public void open(Ticket ticket, JobOrder order, Instant now) {
        JobRow job = new JobRow(
                ticket.id,
                order.number(),
                order.stage(),
                order.name(),
                now,
                Optional.empty(),
                Spend.NONE,
                Map.of(JobModels.expected(ticket.project.config, order), Spend.NONE));
        live.put(new JobKey(ticket.id, order.number()), job);
        writes.save(job);
    }

    /** Returns the job, unless it was closed before. */
    public Optional<JobRow> close(Ticket ticket, int number, JobResult result, Instant now) {
        return close(
                ticket,
                number,
                result.spend(),
                result.answer().map(Answer::models).orElse(List.of()),
                now);
    }

    public void closeWithoutResult(Ticket ticket, int number, Instant now) {
        close(ticket, number, Spend.NONE, List.of(), now);
    }

    private Optional<JobRow> close(Ticket ticket, int number, Spend spend, List<ModelUse> reported, Instant now) {
        Optional<JobRow> job = Optional.ofNullable(live.remove(new JobKey(ticket.id, number)));
        job.ifPresent(open -> {
            Map<String, Spend> models = JobModels.share(spend, reported);
            if (models.isEmpty()) {
                open.models().keySet().forEach(expected -> models.put(expected, spend));
            }
            writes.save(new JobRow(
                    ticket.id, number, open.stage(), open.task(), open.startedAt(), Optional.of(now), spend, models));
            count(ticket.project, spend, now);
        });
        return job;
    }

    /** Corrects what an ended job used. It counts on the day of the job's end, and for the same models. */
    public void raise(Ticket ticket, JobRow job, Spend total, Spend more) {
        List<ModelUse> models = job.models().entrySet().stream()
                .map(model -> new ModelUse(
                        model.getKey(),
                        model.getValue().tokens(),
                        model.getValue().usd()))
                .toList();
        writes.save(new JobRow(
                ticket.id,
                job.number(),
                job.stage(),
                job.task(),
                job.startedAt(),
                job.endedAt(),
                total,
                JobModels.share(total, models)));
        count(ticket.project, more, job.endedAt().orElseThrow());
    }

    void count(ProjectState project, Spend spend, Instant endedAt) {
        spent.merge(new Day(project.name(), midnightBefore(endedAt)), spend, Spend::plus);
    }

    public Spend spentToday(ProjectState project, Instant now) {
        return spent.getOrDefault(new Day(project.name(), midnightBefore(now)), Spend.NONE);
    }
}
