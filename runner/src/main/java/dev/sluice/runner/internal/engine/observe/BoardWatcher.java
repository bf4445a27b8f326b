package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.engine.decide.Dispatcher;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.PollRow;
import dev.sluice.workflow.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one project's board: its columns once, its changes at each poll, all of it hourly, and single cards on demand. */
public final class BoardWatcher {
    private static final Duration FULL_SWEEP = Duration.ofHours(1);

    private final ProjectState project;
    private final EngineState state;
    private final CardEvents cardEvents;
    private final Consumer<Map<Ticket, Card>> onFreshCards;
    private final RepeatedRead<Board> polls;
    private final RepeatedRead<Board> reads;
    private final PollTimer timer;
    private final Set<String> hinted = new LinkedHashSet<>();
    private final Set<String> heardOf = new LinkedHashSet<>();
    private Set<Ticket> candidates = Set.of();
    private boolean sweepAsked;
    private boolean polledLast;
    private boolean triedColumns;
    private boolean triedPoll;

    public BoardWatcher(
            ProjectState project,
            EngineState state,
            OffLoop offLoop,
            CardEvents cardEvents,
            Consumer<Map<Ticket, Card>> onFreshCards) {
        this.project = project;
        this.state = state;
        this.cardEvents = cardEvents;
        this.onFreshCards = onFreshCards;
        this.polls = new RepeatedRead<>(project.board, state, offLoop);
        this.reads = new RepeatedRead<>(project.board, state, offLoop);
        this.timer = new PollTimer(state.settings.poll());
    }

    /** A {@code whole} sweep lists every card, as after a start whose configuration may have changed the scope. */
    void beginSweep(boolean whole) {
        sweepAsked |= whole;
        triedPoll = false;
        timer.ask();
        polls.retryNow();
        reads.retryNow();
    }

    /** Polls now. */
    void wake() {
        timer.ask();
    }

    /** Takes a webhook's news: polls as soon as the timer allows, and then reads those cards that are tickets. */
    public void onNews(Set<String> cardIds) {
        timer.onNews();
        cardIds.stream().filter(id -> project.ticketOf(id) != null).forEach(heardOf::add);
    }

    /** Has these tickets' cards read next, since none is dispatched or failed without a fresh read. */
    void confirm(Set<Ticket> tickets) {
        candidates = tickets;
    }

    public boolean hasTriedColumns() {
        return triedColumns || project.board.block().isPresent();
    }

    /** Whether this sweep has tried to poll. Until then no job starts or is collected: the board may forbid it. */
    public boolean hasTriedPoll() {
        return triedPoll || project.board.block().isPresent();
    }

    /** Whether a ticket that is offered a slot couldn't be reread now. */
    boolean isUnreachable() {
        return !project.columns.areChecked() || (reads.isFailing() && !reads.isUnderWay() && !reads.canStart());
    }

    Instant readsAgainAt() {
        return reads.retryAt();
    }

    Stream<String> outages() {
        return Stream.concat(polls.outage().stream(), reads.outage().stream());
    }

    boolean hasWorkWorthAwaiting() {
        return (timer.isAsked() && polls.isWorthAwaiting())
                || (project.columns.areChecked()
                        && reads.isWorthAwaiting()
                        && (reads.isFailing()
                                || rereads()
                                        .anyMatch(ticket ->
                                                state.badTickets.fault(ticket).isEmpty())));
    }

    void launch() {
        if (polls.isUnderWay() || reads.isUnderWay()) {
            return;
        }
        boolean canPoll = timer.isDue(state.now()) && polls.canStart();
        if (!project.columns.areChecked()) {
            if (canPoll) {
                checkColumns();
            }
            return;
        }
        // Polls and reads take turns, so that neither can starve the other.
        boolean readFirst = triedPoll && polledLast;
        if ((readFirst || !canPoll) && reads.canStart() && read()) {
            polledLast = false;
        } else if (canPoll) {
            poll();
            polledLast = true;
        }
    }

    /** Checks the columns without polling, for an engine that moves cards but lists none. */
    public void checkColumnsOnce() {
        if (!triedColumns && polls.canStart()) {
            checkColumns();
        }
    }

    private void checkColumns() {
        polls.start(
                this::columnsOrRejection,
                check -> {
                    triedColumns = true;
                    check.run();
                    state.changed();
                },
                () -> {
                    triedColumns = true;
                    triedPoll = true;
                });
    }

    /** A board that can never list its columns, such as one whose team doesn't exist, is configured wrongly. */
    private Runnable columnsOrRejection(Board board) {
        try {
            List<String> columns = board.columns();
            return () -> project.columns.check(columns);
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            return () -> {
                throw new UsageException("project " + project.name() + ": " + e.getMessage(), e);
            };
        }
    }

    private void poll() {
        Instant now = state.now();
        long mark = state.mark();
        boolean sweepDue = sweepAsked
                || Duration.between(project.poll.sweptAt(), now).abs().compareTo(FULL_SWEEP) >= 0;
        Optional<String> cursor = sweepDue ? Optional.empty() : project.poll.cursor();
        timer.done(now);
        hinted.addAll(heardOf);
        heardOf.clear();
        polls.start(
                board -> BoardRead.of(project, board, board.poll(cursor)),
                read -> polled(read, mark, cursor.isEmpty(), now),
                () -> {
                    timer.ask();
                    triedPoll = true;
                });
    }

    private void polled(BoardRead read, long mark, boolean whole, Instant began) {
        Listing listing = read.listing();
        cardEvents.take(project, read, mark);
        if (whole) {
            sweepAsked = false;
            Set<String> listed = ids(listing);
            project.tickets().stream()
                    .filter(ticket -> !listed.contains(ticket.card().id())
                            && ticket.facts().card().gone().isEmpty())
                    .forEach(ticket -> hinted.add(ticket.card().id()));
        }
        PollRow poll =
                new PollRow(listing.cursor(), whole && listing.cursor().isPresent() ? began : project.poll.sweptAt());
        if (!poll.equals(project.poll)) {
            project.poll = poll;
            state.writes.save(project.name(), poll);
        }
        if (!triedPoll) {
            triedPoll = true;
            state.changed();
        }
    }

    private boolean read() {
        Instant now = state.now();
        Stream<Ticket> due = Stream.concat(candidates.stream(), rereads()).filter(ticket -> !ticket.isSkipped(now));
        Set<String> ids = Stream.concat(due.map(ticket -> ticket.card().id()), hinted.stream())
                .distinct()
                .limit(Dispatcher.READ_AT_ONCE)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (ids.isEmpty()) {
            reads.clearFailure();
            return false;
        }
        long mark = state.mark();
        candidates = Set.of();
        reads.start(
                board -> BoardRead.of(project, board, board.read(Collections.unmodifiableSet(ids))),
                read -> wasRead(ids, read, mark),
                () -> {});
        return true;
    }

    private void wasRead(Set<String> asked, BoardRead read, long mark) {
        hinted.removeAll(asked);
        Map<Ticket, Card> fresh = cardEvents.take(project, read, mark);
        Set<String> answered = ids(read.listing());
        asked.stream()
                .filter(id -> !answered.contains(id))
                .forEach(id -> cardEvents.deleted(Objects.requireNonNull(project.ticketOf(id))));
        List<Ticket> queued = fresh.keySet().stream()
                .filter(ticket -> ticket.position().phase() == Phase.QUEUED)
                .toList();
        onFreshCards.accept(fresh);
        // The slots already limit how often work starts, so webhooks that lead to work needn't be throttled.
        if (queued.stream().anyMatch(ticket -> ticket.position().phase() == Phase.WORKING)) {
            timer.resetThrottle();
        }
    }

    /** The tickets to read by id, less those with a move outstanding, of which no read could be fresh. */
    private Stream<Ticket> rereads() {
        return project.rereads.stream()
                .filter(ticket -> ticket.facts().card().move().isEmpty());
    }

    private static Set<String> ids(Listing listing) {
        return Stream.concat(listing.cards().stream().map(Card::id), listing.unreadable().keySet().stream())
                .collect(Collectors.toSet());
    }
}
