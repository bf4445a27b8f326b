package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.Report;
import dev.sluice.runner.internal.engine.state.EngineSettings;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import java.time.Instant;
import java.util.List;

/** Totals what was done and spent, from the database alone. */
public record Ledger(EngineSettings settings, Database database, KnownSecrets secrets, Reports reports) {
    public Report report(Instant since) {
        return new Report(since);
    }

    public List<RaisedAlert> alerts() {
        return List.of();
    }
}
