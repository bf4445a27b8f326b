package dev.sluice.runner.internal.engine;

import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.json.internal.StoredNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts an event to a ticket's machine, and books the state, the journal entry and the effects for one commit. */
final class Decider {
    private static final Logger LOG = LoggerFactory.getLogger(Decider.class);

    private final World world;
    private final Announcer announcer;
    private final Tally tally;
    private final Set<Ticket> decided = new LinkedHashSet<>();

    Decider(World world, Announcer announcer, Tally tally) {
        this.world = world;
        this.announcer = announcer;
        this.tally = tally;
    }

    /** Decides the event, and then whatever it left the machine to do. Returns whether a row took the event. */
    boolean decide(Ticket ticket, Event event) {
        boolean taken = take(ticket, event);
        Pulse pulse = new Pulse(event.at());
        for (int pulses = 0; take(ticket, pulse); pulses++) {
            if (pulses == Position.MOST_PULSES) {
                fault(ticket, "its machine never comes to rest");
                break;
            }
        }
        return taken;
    }

    private void fault(Ticket ticket, String fault) {
        BadTickets.report(
                world,
                ticket.site,
                ticket.card().id(),
                ticket.key() + " can't go on, because of a fault in Sluice: " + fault);
    }

    private boolean take(Ticket ticket, Event event) {
        Optional<Position.Step> step;
        try {
            step = ticket.position().step(event);
        } catch (RuntimeException e) {
            LOG.error("the machine failed on {} for {}", StoredNames.of(event), ticket.key(), e);
            fault(ticket, e.toString());
            return false;
        }
        step.filter(taken -> !taken.effects().isEmpty() || !taken.next().equals(ticket.position()))
                .ifPresent(taken -> adopt(ticket, event, taken));
        return step.isPresent();
    }

    /** The tickets that have changed since this was last asked. */
    List<Ticket> takeDecided() {
        List<Ticket> tickets = List.copyOf(decided);
        decided.clear();
        return tickets;
    }

    private void adopt(Ticket ticket, Event event, Position.Step step) {
        Position<?, ?> before = ticket.position();
        JournalRow entry = new JournalRow(
                world.nextJournalId(),
                ticket.id,
                event,
                step.row(),
                before.storedState(),
                step.next().storedState(),
                step.effects().stream().map(Effect::summary).toList());
        ticket.advance(step.next(), event.at());
        world.save(ticket);
        world.ledger.append(entry);
        decided.add(ticket);
        tally.count(ticket, before, event);
        announcer.transition(Transitions.of(ticket.site.name(), ticket.key(), entry));
        step.effects().forEach(effect -> book(ticket, effect));
        if (needsAnotherLook(ticket, before, event)) {
            world.reread(ticket);
        }
    }

    private void book(Ticket ticket, Effect effect) {
        if (effect instanceof HoldAgent hold) {
            world.holds.holdAgent(ticket.site, hold);
        } else if (effect instanceof Alert alert) {
            announcer.alert(ticket, alert.text());
        } else if (effect instanceof Ask ask) {
            announcer.ask(ticket, ask);
        } else {
            if (effect instanceof StartJob start) {
                world.jobs.open(ticket, start.order(), world.now());
            }
            world.outbox.add(ticket.site, ticket.id, effect, world.now());
        }
    }

    /** The same column may mean something else in the new state, and a poll lists only cards that changed. */
    private static boolean needsAnotherLook(Ticket ticket, Position<?, ?> before, Event event) {
        CardSync card = ticket.facts().card();
        boolean justRead = event instanceof CardSeen || event instanceof Dispatch;
        return card.move().isEmpty()
                && card.gone().isEmpty()
                && (event instanceof MoveSkipped
                        || (!justRead
                                && !before.shownState().equals(ticket.position().shownState())));
    }
}
