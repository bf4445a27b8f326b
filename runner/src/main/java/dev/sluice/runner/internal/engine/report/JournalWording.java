package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.json.internal.StoredNames;

/** Puts journal entries in words. */
final class JournalWording {
    private static final int DETAIL_LIMIT = 2000;

    private JournalWording() {}

    static Transition of(String project, String key, JournalRow entry) {
        Event event = entry.event();
        boolean acknowledges = event instanceof MoveDone
                || event instanceof CardConfirmed
                || event instanceof Asked
                || (event instanceof Pulse && entry.effects().isEmpty())
                || (event instanceof PrSeen && entry.effects().isEmpty());
        return Transition.builder()
                .at(event.at())
                .project(project)
                .key(key)
                .event(StoredNames.of(event))
                .detail(Prose.line(event.summary(), DETAIL_LIMIT))
                .row(entry.row())
                .fromState(entry.from())
                .toState(entry.to())
                .effects(entry.effects())
                .routine(acknowledges && entry.from().equals(entry.to()))
                .build();
    }
}
