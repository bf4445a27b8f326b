package dev.sluice.runner.internal.engine;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.UsageException;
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
final class BoardWatcher {
    private static final Duration FULL_SWEEP = Duration.ofHours(1);
    static final int READ_AT_ONCE = 200;

    private final Site site;
    private final World world;
    private final CardIntake intake;
    private final Consumer<Map<Ticket, Card>> onFreshCards;
    private final Lookup<Board> polls;
    private final Lookup<Board> reads;
    private final Cadence cadence;
    private final Set<String> hinted = new LinkedHashSet<>();
    private final Set<String> heardOf = new LinkedHashSet<>();
    private Set<Ticket> candidates = Set.of();
    private boolean sweepAsked;
    private boolean polledLast;
    private boolean triedColumns;
    private boolean triedPoll;

    BoardWatcher(Site site, World world, Workers workers, CardIntake intake, Consumer<Map<Ticket, Card>> onFreshCards) {
        this.site = site;
        this.world = world;
        this.intake = intake;
        this.onFreshCards = onFreshCards;
        this.polls = new Lookup<>(site.board, world, workers);
        this.reads = new Lookup<>(site.board, world, workers);
        this.cadence = new Cadence(world.settings.poll());
    }

    /** A {@code whole} sweep lists every card, as after a start whose configuration may have changed the scope. */
    void beginSweep(boolean whole) {
        sweepAsked |= whole;
        triedPoll = false;
        cadence.ask();
        polls.retryNow();
        reads.retryNow();
    }

    /** Polls now. */
    void wake() {
        cadence.ask();
    }

    /** For news from outside: polls as soon as the cadence allows, and then reads these cards if they are tickets. */
    void hear(Set<String> cardIds) {
        cadence.hear();
        cardIds.stream().filter(id -> site.ticketOf(id) != null).forEach(heardOf::add);
    }

    /** These tickets are about to be dispatched or failed, and need a fresh read first. */
    void confirm(Set<Ticket> tickets) {
        candidates = tickets;
    }

    boolean hasTriedColumns() {
        return triedColumns || site.board.block().isPresent();
    }

    /** Until then, nothing is dispatched or collected: the board may have news that forbids it. */
    boolean hasTriedPoll() {
        return triedPoll || site.board.block().isPresent();
    }

    /** Whether a ticket that is offered a slot couldn't be reread now. */
    boolean isUnreachable() {
        return !site.columns.areChecked() || (reads.isFailing() && !reads.isUnderWay() && !reads.canStart());
    }

    Instant readsAgainAt() {
        return reads.retryAt();
    }

    Stream<String> outages() {
        return Stream.concat(polls.outage().stream(), reads.outage().stream());
    }

    boolean hasWorkWorthAwaiting() {
        return (cadence.isAsked() && polls.isWorthAwaiting())
                || (site.columns.areChecked()
                        && reads.isWorthAwaiting()
                        && (reads.isFailing()
                                || rereads()
                                        .anyMatch(ticket ->
                                                BadTickets.fault(world, ticket).isEmpty())));
    }

    void launch() {
        if (polls.isUnderWay() || reads.isUnderWay()) {
            return;
        }
        boolean canPoll = cadence.isDue(world.now()) && polls.canStart();
        if (!site.columns.areChecked()) {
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

    /** For an engine that only writes, and so needs the columns' names but no cards. */
    void checkColumnsOnce() {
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
                    world.changed();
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
            return () -> site.columns.check(columns);
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            return () -> {
                throw new UsageException("project " + site.name() + ": " + e.getMessage(), e);
            };
        }
    }

    private void poll() {
        Instant now = world.now();
        long mark = world.mark();
        boolean sweepDue =
                sweepAsked || Duration.between(site.poll.sweptAt(), now).abs().compareTo(FULL_SWEEP) >= 0;
        Optional<String> cursor = sweepDue ? Optional.empty() : site.poll.cursor();
        cadence.done(now);
        hinted.addAll(heardOf);
        heardOf.clear();
        polls.start(
                board -> site.columns.recognise(board, board.poll(cursor)),
                listing -> polled(listing, mark, cursor.isEmpty(), now),
                () -> {
                    cadence.ask();
                    triedPoll = true;
                });
    }

    private void polled(Listing listing, long mark, boolean whole, Instant began) {
        intake.take(site, listing, mark);
        if (whole) {
            sweepAsked = false;
            Set<String> listed = ids(listing);
            site.tickets().stream()
                    .filter(ticket -> !listed.contains(ticket.card().id())
                            && ticket.facts().card().gone().isEmpty())
                    .forEach(ticket -> hinted.add(ticket.card().id()));
        }
        PollRow poll =
                new PollRow(listing.cursor(), whole && listing.cursor().isPresent() ? began : site.poll.sweptAt());
        if (!poll.equals(site.poll)) {
            site.poll = poll;
            world.ledger.save(site.name(), poll);
        }
        if (!triedPoll) {
            triedPoll = true;
            world.changed();
        }
    }

    private boolean read() {
        Instant now = world.now();
        Stream<Ticket> rested =
                Stream.concat(candidates.stream(), rereads()).filter(ticket -> NotNow.isDue(ticket.restsUntil, now));
        Set<String> ids = Stream.concat(rested.map(ticket -> ticket.card().id()), hinted.stream())
                .distinct()
                .limit(READ_AT_ONCE)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (ids.isEmpty()) {
            reads.forgive();
            return false;
        }
        long mark = world.mark();
        candidates = Set.of();
        reads.start(
                board -> site.columns.recognise(board, board.read(Collections.unmodifiableSet(ids))),
                listing -> wasRead(ids, listing, mark),
                () -> {});
        return true;
    }

    private void wasRead(Set<String> asked, Listing listing, long mark) {
        hinted.removeAll(asked);
        Map<Ticket, Card> fresh = intake.take(site, listing, mark);
        Set<String> answered = ids(listing);
        asked.stream()
                .filter(id -> !answered.contains(id))
                .forEach(id -> intake.deleted(Objects.requireNonNull(site.ticketOf(id))));
        List<Ticket> queued = fresh.keySet().stream()
                .filter(ticket -> ticket.position().phase() == Phase.QUEUED)
                .toList();
        onFreshCards.accept(fresh);
        // Agents limit how often work starts, so news that leads to work can't run the quota down.
        if (queued.stream().anyMatch(ticket -> ticket.position().phase() == Phase.WORKING)) {
            cadence.forgiveNews();
        }
    }

    /** No read can be fresh while a move is outstanding. */
    private Stream<Ticket> rereads() {
        return site.rereads.stream()
                .filter(ticket -> ticket.facts().card().move().isEmpty());
    }

    private static Set<String> ids(Listing listing) {
        return Stream.concat(listing.cards().stream().map(Card::id), listing.unreadable().keySet().stream())
                .collect(Collectors.toSet());
    }
}
