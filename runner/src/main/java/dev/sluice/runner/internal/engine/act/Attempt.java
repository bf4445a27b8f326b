package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Background;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.observe.CardEvents;
import dev.sluice.runner.internal.engine.observe.CommentEvents;
import dev.sluice.runner.internal.engine.observe.Discussion;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.Admissions;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Destination;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Spend;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attempt at one effect, made off the loop. What it reports is decided back on the loop, even if it then fails. */
final class Attempt {
    final OutboxEntry entry;
    final ProjectState project;

    private final EngineState state;
    private final Decider decider;
    private final CardEvents cardEvents;
    private final @Nullable Ticket ticket;
    private final Spend spentToday;
    private final int paidJobs;
    private final List<Runnable> reports = new ArrayList<>();
    private @Nullable BiFunction<Instant, String, Event> rejected;

    /** Whether a job of the ticket waits to start, which can then share this attempt's read. */
    final boolean precedesJob;

    private @Nullable WholeCard wholeCard;

    Attempt(OutboxEntry entry, EngineState state, Decider decider, CardEvents cardEvents) {
        this.entry = entry;
        this.project = state.project(entry.project());
        this.state = state;
        this.decider = decider;
        this.cardEvents = cardEvents;
        this.ticket = state.findTicket(entry.ticket()).orElse(null);
        this.precedesJob = ticket != null
                && entry.attempts() == 0
                && state.outbox.of(ticket, Destination.JOBS).stream()
                        .anyMatch(queued -> queued.effect() instanceof StartJob);
        this.spentToday = state.jobs.spentToday(project, state.now());
        this.paidJobs = entry.effect() instanceof StartJob
                ? (int) state.jobs.live().stream()
                        .filter(job -> job.stage().takesSlot() && state.ticket(job.ticket()).project == project)
                        .count()
                : 0;
    }

    Ticket ticket() {
        return Objects.requireNonNull(ticket);
    }

    String cardId() {
        return ticket().card().id();
    }

    String branch() {
        return ticket().branch();
    }

    Instant now() {
        return state.now();
    }

    /** What a job that starts now may use. */
    Allowance allowance() {
        return new Allowance(
                project.config.policy().budget(), ticket().facts().spent(), spentToday, Math.max(paidJobs, 1));
    }

    /** Whether the machine still wants the effect. Ask before each step that can't be undone, as it may change. */
    boolean isWanted() {
        return ticket == null || !ticket.position().hasWithdrawn(entry);
    }

    /** The same just before a launch. The slot is taken first, so that a withdrawal after a yes can't give it away. */
    boolean mayLaunch() {
        state.slots.launchBegan(entry);
        return isWanted();
    }

    boolean isPaused() {
        return state.paused;
    }

    void tell(Function<Instant, Event> event) {
        reports.add(() -> decide(event.apply(state.now())));
    }

    /** Decides an event at once. Only code that {@link #onLoop} runs may call this. */
    void decide(Event event) {
        decider.decide(ticket(), event);
    }

    /** Tells of a move's end, with a mark above that of every read begun so far, which may all be stale. */
    void tellWithMark(BiFunction<Instant, Long, Event> event) {
        tell(now -> event.apply(now, state.mark() + 1));
    }

    /** Names the event, made from the time and the reason, that tells the machine of a rejection. No alert is sent. */
    void ifRejected(BiFunction<Instant, String, Event> event) {
        rejected = event;
    }

    /** Tells the machine of the failure, if it is a rejection that has an event, and otherwise throws it. */
    void tellOrThrow(ServiceException failure) {
        BiFunction<Instant, String, Event> event = rejected;
        if (event == null || failure.kind() != ServiceException.Kind.REJECTED) {
            throw failure;
        }
        tell(now -> event.apply(now, String.valueOf(failure.getMessage())));
    }

    void onLoop(Consumer<EngineState> report) {
        reports.add(() -> report.accept(state));
    }

    /**
     * Reads the ticket's card. If it is gone, the machine is told so.
     *
     * @throws RetryLater if the read is of no use
     */
    Optional<Card> readCard() {
        return take(project.board.call(board -> project.columns.recognise(board, board.read(Set.of(cardId())))));
    }

    /** Like {@link #readCard}, with the card's background. */
    Optional<WholeCard> readWhole() {
        Listing listing = project.board.call(board -> project.columns.recognise(board, board.readWhole(cardId())));
        Background background =
                listing.background().orElseGet(() -> Background.builder().build());
        wholeCard = take(listing).map(card -> new WholeCard(card, background)).orElse(null);
        return wholeCard();
    }

    /** What this attempt read, or was handed by the move just before it. */
    Optional<WholeCard> wholeCard() {
        return Optional.ofNullable(wholeCard);
    }

    void hand(WholeCard read) {
        wholeCard = read;
    }

    void hear(Discussion discussion) {
        reports.add(() -> new CommentEvents(state, decider).take(ticket(), discussion));
    }

    private Optional<Card> take(Listing listing) {
        String id = cardId();
        String fault = listing.unreadable().get(id);
        if (fault != null) {
            reports.add(() -> cardEvents.unreadable(project, id, fault));
            throw RetryLater.because(ticket().key() + " can't be read");
        }
        Optional<Card> card =
                listing.cards().stream().filter(found -> found.id().equals(id)).findFirst();
        if (card.isEmpty()) {
            reports.add(() -> cardEvents.deleted(ticket()));
            return card;
        }
        if (CardEvents.isDoubted(card.get(), ticket(), now())) {
            throw RetryLater.because("the board shows the card as it was before");
        }
        remember(card.get());
        Optional<String> gone = Admissions.whyGone(card.get());
        if (gone.isPresent()) {
            tell(now -> new CardGone(now, gone.get()));
            return Optional.empty();
        }
        unlessOvertaken(card.get(), cardEvents::readText);
        return card;
    }

    void remember(Card card) {
        unlessOvertaken(card, cardEvents::remember);
    }

    /** Takes the card in on the loop, unless a newer read has got there first. */
    private void unlessOvertaken(Card card, BiConsumer<Ticket, Card> take) {
        reports.add(() -> {
            if (!CardEvents.isOlder(card, ticket().card(), now())) {
                take.accept(ticket(), card);
            }
        });
    }

    void report() {
        reports.forEach(Runnable::run);
    }
}
