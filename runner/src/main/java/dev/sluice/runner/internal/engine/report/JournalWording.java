package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.engine.state.ColumnNames;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Story;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.json.internal.StoredNames;
import java.util.Optional;

/** Puts journal entries in words. */
final class JournalWording {
    private static final int DETAIL_LIMIT = 2000;

    private JournalWording() {}

    static Transition of(Ticket ticket, JournalRow entry) {
        return of(ticket.project.name(), ticket.key(), ticket.project.workflow, ticket.project.columns, entry);
    }

    static Transition of(String project, String key, Workflow<?, ?> workflow, ColumnNames columns, JournalRow entry) {
        Event event = entry.event();
        Story story = story(workflow, columns, entry);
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
                .story(story.text())
                .routine(story.routine())
                .build();
    }

    private static <S extends Enum<S>> Story story(Workflow<S, ?> workflow, ColumnNames columns, JournalRow entry) {
        Optional<S> entered = workflow.machine().states().stream()
                .filter(state ->
                        state.name().equalsIgnoreCase(entry.to()) && !entry.to().equals(entry.from()))
                .findFirst();
        return workflow.story(
                entry.row(),
                entry.event(),
                entered,
                entry.effects(),
                column -> workflow.columns().contains(column) ? columns.name(column) : column.label());
    }
}
