package dev.sluice.runner.internal.review;

import dev.sluice.runner.Change;
import dev.sluice.runner.internal.engine.state.ProjectServices;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Rows.TicketRow;

/** Reads a ticket's change from its branch and its journal. */
public record TicketChange(ProjectServices services, Database database, TicketRow ticket, KnownSecrets secrets)
        implements Change {}
