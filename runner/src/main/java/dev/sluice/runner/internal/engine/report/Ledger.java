package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.Report;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Texts;
import java.time.Instant;
import java.util.List;

/** Totals what was done and spent, from the database alone. */
public record Ledger(EngineSettings settings, Database database, KnownSecrets secrets, Reports reports) {
    public Report report(Instant since) {
        return new Report(since);
    }

    public List<RaisedAlert> alerts() {
        List<String> projects = settings.projects().stream()
                .map(services -> services.project().name())
                .toList();
        return redacted(Queries.on(database, stored -> stored.alerts(projects)));
    }

    /** A secret may have been stored before Sluice knew it for one. */
    private <T> T redacted(T value) {
        return secrets.all().isEmpty() ? value : Texts.rewrite(value, secrets::redact);
    }
}
