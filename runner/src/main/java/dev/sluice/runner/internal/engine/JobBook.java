package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.store.Ledger;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which jobs are under way, and what each project's jobs have used each day. */
final class JobBook {
    private record Key(long ticket, int number) {}

    private record Day(String project, Instant midnight) {}

    private final Map<Key, JobRow> live = new LinkedHashMap<>();
    private final Map<Day, Spend> spent = new HashMap<>();
    private final Ledger ledger;

    JobBook(List<JobRow> live, Ledger ledger) {
        this.ledger = ledger;
        live.forEach(job -> this.live.put(new Key(job.ticket(), job.number()), job));
    }

    static Instant midnightBefore(Instant now) {
        return now.truncatedTo(ChronoUnit.DAYS);
    }

    List<JobRow> live() {
        return List.copyOf(live.values());
    }

    void open(Ticket ticket, JobOrder order, Instant now) {
        JobRow job = new JobRow(ticket.id, order.number(), order.stage(), now, Optional.empty(), Spend.NONE);
        live.put(new Key(ticket.id, order.number()), job);
        ledger.save(job);
    }

    /** Returns the job, unless it was closed before. */
    Optional<JobRow> close(Ticket ticket, int number, Spend spend, Instant now) {
        Optional<JobRow> job = Optional.ofNullable(live.remove(new Key(ticket.id, number)));
        job.ifPresent(open -> {
            ledger.save(new JobRow(ticket.id, number, open.stage(), open.startedAt(), Optional.of(now), spend));
            count(ticket.site, spend, now);
        });
        return job;
    }

    void count(Site site, Spend spend, Instant endedAt) {
        spent.merge(new Day(site.name(), midnightBefore(endedAt)), spend, Spend::plus);
    }

    Spend spentToday(Site site, Instant now) {
        return spent.getOrDefault(new Day(site.name(), midnightBefore(now)), Spend.NONE);
    }
}
