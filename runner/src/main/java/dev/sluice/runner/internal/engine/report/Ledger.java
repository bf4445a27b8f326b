package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.Report;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Totals what was done and spent, from the database alone. That may hold a secret from before Sluice knew it for one. */
public record Ledger(EngineSettings settings, Database database, KnownSecrets secrets, Reports reports) {
    public Report report(Instant since) {
        List<TicketStatus> needingPerson = reports.status().stream()
                .filter(TicketStatus::needsPerson)
                .sorted(Comparator.comparing(TicketStatus::since))
                .toList();
        List<TicketAccount> accounts = Queries.on(database, stored -> accounts(stored, since));
        return new PeriodReport(
                since, settings.clock().instant(), secrets.redactAll(accounts), needingPerson, reports.troubles());
    }

    public List<RaisedAlert> alerts() {
        List<String> projects = settings.projects().stream()
                .map(services -> services.project().name())
                .toList();
        return secrets.redactAll(Queries.on(database, stored -> stored.alerts(projects)));
    }

    /** Like {@code status}, it leaves out projects that are no longer configured. */
    private List<TicketAccount> accounts(Queries stored, Instant since) {
        List<OutboxEntry> outbox = stored.outbox();
        Map<Long, List<JobRow>> jobs = stored.jobs().stream()
                .filter(job -> job.endedAt().isPresent() || Reports.isLaunched(job, outbox))
                .collect(Collectors.groupingBy(JobRow::ticket));
        List<TicketAccount> accounts = new ArrayList<>();
        stored.eachTicket(row -> reports.services(row.project())
                .map(services -> new TicketPast(
                        row,
                        Position.stored(services.workflow(), row),
                        jobs.getOrDefault(row.id(), List.of()),
                        stored.digest(row.id())))
                .map(past -> past.since(since))
                .filter(account -> !account.isEmpty())
                .ifPresent(accounts::add));
        return accounts;
    }
}
