package dev.sluice.runner.internal.engine.decide;

import dev.sluice.runner.internal.engine.report.Notifier;
import dev.sluice.runner.internal.engine.report.SweepCounts;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.CardText;
import dev.sluice.runner.internal.engine.state.CommentIds;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.DoubtRead;
import dev.sluice.workflow.Effect.HoldAgent;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.json.internal.StoredNames;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts an event to a ticket's machine, and adds the new state, journal entry and effects to the turn's commit. */
public final class Decider {
    private static final Logger LOG = LoggerFactory.getLogger(Decider.class);

    private final EngineState state;
    private final Notifier notifier;
    private final SweepCounts counts;
    private final Set<Ticket> decided = new LinkedHashSet<>();

    public Decider(EngineState state, Notifier notifier, SweepCounts counts) {
        this.state = state;
        this.notifier = notifier;
        this.counts = counts;
    }

    /** Decides the event, and then whatever it left the machine to do. Returns whether a row took the event. */
    public boolean decide(Ticket ticket, Event event) {
        return !steps(ticket, event).isEmpty();
    }

    /** Decides as {@link #decide} does, and returns the rows that the event led to. */
    public List<Position.Advance> steps(Ticket ticket, Event event) {
        List<Position.Advance> taken = take(ticket, event, position -> position.step(event));
        if (taken.isEmpty()) {
            take(ticket, new Pulse(event.at()), position -> position.settle(event.at()));
        }
        return taken;
    }

    /** Fires the ticket's next timer, and returns whether one was due. */
    boolean wake(Ticket ticket, Instant now) {
        return !take(ticket, new Pulse(now), position -> position.wake(now)).isEmpty();
    }

    private List<Position.Advance> take(
            Ticket ticket, Event cause, Function<Position<?, ?>, List<Position.Advance>> decision) {
        List<Position.Advance> steps;
        try {
            steps = decision.apply(ticket.position());
        } catch (RuntimeException e) {
            LOG.error("the machine failed on {} for {}", StoredNames.of(cause), ticket.key(), e);
            state.badTickets.report(
                    ticket.project,
                    ticket.card().id(),
                    ticket.key() + " can't go on, because of a fault in its workflow: " + e);
            return List.of();
        }
        for (int i = 0; i < steps.size(); i++) {
            Position.Advance step = steps.get(i);
            if (step.effects().equals(List.of(new DoubtRead()))) {
                // A board may lag for minutes, and the journal would get an entry each second.
                apply(ticket, new DoubtRead(), 0);
            } else if (!step.effects().isEmpty() || !step.next().equals(ticket.position())) {
                adopt(ticket, i == 0 ? cause : new Pulse(cause.at()), step);
            }
        }
        return steps;
    }

    /** The tickets that have changed since this was last asked. */
    public List<Ticket> takeDecided() {
        List<Ticket> tickets = List.copyOf(decided);
        decided.clear();
        return tickets;
    }

    private void adopt(Ticket ticket, Event event, Position.Advance step) {
        Position<?, ?> before = ticket.position();
        JournalRow entry = new JournalRow(
                state.nextJournalId(),
                ticket.id,
                event,
                step.row(),
                before.storedState(),
                step.next().storedState(),
                step.effects().stream().map(Effect::summary).toList());
        ticket.advance(step.next(), event.at());
        if (isFirstQueuedByWord(ticket, event)) {
            ticket.show(CardText.queuedUnseen(ticket.card()));
        }
        state.save(ticket);
        state.writes.append(entry);
        decided.add(ticket);
        counts.count(ticket, before, event);
        notifier.transition(ticket, entry);
        // Queued first, so that an order on the pull request comes before a merge.
        ticket.facts()
                .pullRequest()
                .filter(pr -> !before.facts().pullRequest().equals(Optional.of(pr)))
                .ifPresent(pr -> state.comments.lookAt(ticket, pr));
        step.effects().forEach(effect -> apply(ticket, effect, step.askings().getOrDefault(effect, 0L)));
        if (needsAnotherLook(ticket, before, event)) {
            state.reread(ticket);
        }
    }

    private void apply(Ticket ticket, Effect effect, long asking) {
        if (effect instanceof HoldAgent hold) {
            state.holds.agents.hold(ticket, hold);
        } else if (effect instanceof Alert alert) {
            notifier.alert(ticket, alert.text());
        } else if (effect instanceof Ask ask) {
            notifier.ask(ticket, ask);
        } else if (effect instanceof DoubtRead) {
            ticket.skippedUntil = state.now().plus(RetryLater.delay(1));
            state.reread(ticket);
            state.changed();
        } else if (!(effect instanceof RefuseOrder)) {
            if (effect instanceof StartJob start) {
                state.jobs.open(ticket, start.order(), state.now());
            }
            CommentIds.of(ticket, effect)
                    .ifPresentOrElse(
                            id -> state.outbox.add(ticket, effect, id, state.now()),
                            () -> state.outbox.add(ticket.project, ticket.id, effect, asking, state.now()));
        }
    }

    private static boolean isFirstQueuedByWord(Ticket ticket, Event event) {
        return (event instanceof Commanded || event instanceof Replied)
                && ticket.position().phase() == Phase.QUEUED
                && ticket.facts().job() == 0;
    }

    /** Whether to reread the card: its column may mean more in the new state, and polls list only changed cards. */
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
