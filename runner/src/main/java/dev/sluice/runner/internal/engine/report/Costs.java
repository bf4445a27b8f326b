package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Day;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.internal.engine.state.JobTracker;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Spend;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Adds up what jobs used. */
record Costs(List<JobRow> jobs) {
    static final Comparator<Cost> DEAREST_FIRST = Comparator.<Cost>comparingDouble(
                    cost -> cost.spend().usd())
            .thenComparingLong(cost -> cost.spend().tokens())
            .reversed();

    private static final Cost NONE = new Cost(Spend.NONE, 0, 0, 0, 0, 0);

    /** A longer period begins with its first job, so that "all time" isn't mostly idle days. */
    private static final int MOST_IDLE_DAYS = 31;

    Cost total() {
        return jobs.stream().map(job -> of(job, job.spend())).reduce(NONE, Costs::sum);
    }

    List<Day> byDay(Instant since, Instant until) {
        NavigableMap<LocalDate, List<JobRow>> ended = jobs.stream()
                .filter(job -> job.endedAt().isPresent())
                .collect(Collectors.groupingBy(
                        job -> day(job.endedAt().orElseThrow()), TreeMap::new, Collectors.toList()));
        LocalDate today = day(until);
        ended.putIfAbsent(today, List.of());
        if (since.isAfter(JobTracker.midnightBefore(until).minus(Duration.ofDays(MOST_IDLE_DAYS)))
                && since.isBefore(until)) {
            ended.putIfAbsent(day(since), List.of());
        }
        return ended.firstKey()
                .datesUntil(ended.lastKey().plusDays(1))
                .map(date -> {
                    Costs ofDay = new Costs(ended.getOrDefault(date, List.of()));
                    return new Day(date, ofDay.total(), ofDay.byStage());
                })
                .toList();
    }

    List<Share> byStage() {
        return by(job -> Map.of(job.task(), job.spend()));
    }

    List<Share> byModel() {
        return by(job -> job.models().isEmpty() ? Map.of("unknown", job.spend()) : job.models());
    }

    private List<Share> by(Function<JobRow, Map<String, Spend>> parts) {
        Map<String, Cost> costs = new TreeMap<>();
        for (JobRow job : jobs) {
            parts.apply(job).forEach((name, part) -> costs.merge(name, of(job, part), Costs::sum));
        }
        return costs.entrySet().stream()
                .map(entry -> new Share(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(Share::cost, DEAREST_FIRST))
                .toList();
    }

    private static LocalDate day(Instant time) {
        return LocalDate.ofInstant(JobTracker.midnightBefore(time), ZoneOffset.UTC);
    }

    private static Cost of(JobRow job, Spend part) {
        if (job.endedAt().isEmpty()) {
            return new Cost(Spend.NONE, 0, 0, 0, 0, 1);
        }
        if (job.spend().usd() > 0) {
            return new Cost(part, 1, 0, 0, 0, 0);
        }
        return job.spend().tokens() > 0 ? new Cost(part, 1, 1, part.tokens(), 0, 0) : new Cost(part, 1, 0, 0, 1, 0);
    }

    private static Cost sum(Cost one, Cost other) {
        return new Cost(
                one.spend().plus(other.spend()),
                one.jobs() + other.jobs(),
                one.unpricedJobs() + other.unpricedJobs(),
                one.unpricedTokens() + other.unpricedTokens(),
                one.silentJobs() + other.silentJobs(),
                one.runningJobs() + other.runningJobs());
    }
}
