package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.AlertRow;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners and chats what happened, and stores each alert. Listeners hear only of what has been stored. */
public final class Notifier {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final int STORED_CHARACTERS = 4000;

    private final EngineState state;
    private final List<Consumer<Listener>> untold = new ArrayList<>();

    public Notifier(EngineState state) {
        this.state = state;
    }

    public void transition(Ticket ticket, JournalRow entry) {
        Transition transition = JournalWording.of(ticket, entry);
        untold.add(listener -> listener.onTransition(transition));
    }

    /** Sends an alert that operators may answer. */
    public void ask(Ticket ticket, Ask ask) {
        String text = about(ticket, ask.text());
        state.outbox.add(
                ticket.project,
                ticket.id,
                new Ask(ask.escalation(), "[" + ticket.project.name() + "] " + text, ask.detail()),
                state.now());
        record(ticket.project, ticket.id, (text + "\n\n" + ask.detail()).strip());
        LOG.info("alert for {}: {}", ticket.project.name(), Prose.line(text, 500));
    }

    public void alert(Ticket ticket, String text) {
        alert(ticket.project, ticket.id, about(ticket, text));
    }

    private static String about(Ticket ticket, String text) {
        return ticket.key() + " (" + Prose.line(ticket.card().title(), 80) + "): " + text
                + ticket.card().url().map(url -> "\n" + url).orElse("");
    }

    public void alert(ProjectState project, String text) {
        alert(project, 0, text);
    }

    private void alert(ProjectState project, long ticket, String text) {
        state.outbox.add(project, ticket, new Alert("[" + project.name() + "] " + text), state.now());
        record(project, ticket, text);
        LOG.info("alert for {}: {}", project.name(), Prose.line(text, 500));
    }

    /** Alerts only listeners and the log, since news of a chat's failure would fail in that chat too. */
    public void alertWithoutChats(ProjectState project, String text) {
        record(project, 0, text);
        LOG.warn("{}: {}", project.name(), text);
    }

    /** Alerts listeners without waiting for a commit, for when none can succeed. The engine's owner tells the chats. */
    public void alertAtOnce(String text) {
        for (ProjectState project : state.enabledProjects()) {
            state.writes.appendLater(row(project, 0, text));
            tell(listener -> listener.onAlert(project.name(), text));
        }
    }

    /** Adds the alert to the turn's commit, after which the listeners hear of it. */
    private void record(ProjectState project, long ticket, String text) {
        state.writes.append(row(project, ticket, text));
        untold.add(listener -> listener.onAlert(project.name(), text));
    }

    private AlertRow row(ProjectState project, long ticket, String text) {
        String kept = text.codePointCount(0, text.length()) <= STORED_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, STORED_CHARACTERS - 1)) + "…";
        return new AlertRow(state.now(), project.name(), ticket, kept);
    }

    public void committed() {
        List<Consumer<Listener>> news = List.copyOf(untold);
        untold.clear();
        news.forEach(this::tell);
    }

    private void tell(Consumer<Listener> news) {
        for (Listener listener : state.settings.listeners()) {
            try {
                news.accept(listener);
            } catch (Throwable e) {
                LOG.warn("a listener failed", e);
            }
        }
    }
}
