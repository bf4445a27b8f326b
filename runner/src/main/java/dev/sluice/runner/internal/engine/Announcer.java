package dev.sluice.runner.internal.engine;

import dev.sluice.runner.Listener;
import dev.sluice.runner.Transition;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.internal.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners and chats what happened. Listeners hear only of what has been stored. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    private final World world;
    private final List<Consumer<Listener>> unheard = new ArrayList<>();

    Announcer(World world) {
        this.world = world;
    }

    void transition(Transition transition) {
        unheard.add(listener -> listener.onTransition(transition));
    }

    /** An alert that operators may answer. */
    void ask(Ticket ticket, Ask ask) {
        String text = about(ticket, ask.text());
        world.outbox.add(
                ticket.site,
                ticket.id,
                new Ask(ask.escalation(), "[" + ticket.site.name() + "] " + text, ask.detail()),
                world.now());
        unheard.add(listener -> listener.onAlert(ticket.site.name(), (text + "\n\n" + ask.detail()).strip()));
        LOG.info("alert for {}: {}", ticket.site.name(), Prose.line(text, 500));
    }

    void alert(Ticket ticket, String text) {
        alert(ticket.site, ticket.id, about(ticket, text));
    }

    private static String about(Ticket ticket, String text) {
        return ticket.key() + " (" + Prose.line(ticket.card().title(), 80) + "): " + text
                + ticket.card().url().map(url -> "\n" + url).orElse("");
    }

    void alert(Site site, String text) {
        alert(site, 0, text);
    }

    private void alert(Site site, long ticket, String text) {
        world.outbox.add(site, ticket, new Alert("[" + site.name() + "] " + text), world.now());
        unheard.add(listener -> listener.onAlert(site.name(), text));
        LOG.info("alert for {}: {}", site.name(), Prose.line(text, 500));
    }

    /** For a chat's own failure, which would only fail again there. */
    void alertWithoutChats(Site site, String text) {
        unheard.add(listener -> listener.onAlert(site.name(), text));
        LOG.warn("{}: {}", site.name(), text);
    }

    /** For when nothing can be stored. The outbox is then of no use, so whoever drives the engine tells the chats. */
    void alertAtOnce(String text) {
        world.enabledSites().forEach(site -> tell(listener -> listener.onAlert(site.name(), text)));
    }

    void committed() {
        List<Consumer<Listener>> news = List.copyOf(unheard);
        unheard.clear();
        news.forEach(this::tell);
    }

    private void tell(Consumer<Listener> news) {
        for (Listener listener : world.settings.listeners()) {
            try {
                news.accept(listener);
            } catch (Throwable e) {
                LOG.warn("a listener failed", e);
            }
        }
    }
}
