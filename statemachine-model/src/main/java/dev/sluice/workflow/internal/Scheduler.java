package dev.sluice.workflow.internal;

import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The choices that span tickets: order, slots, blockers, cycles and turns to merge. It is pure; its results reach the machines as events. */
public final class Scheduler {
    private static final Comparator<Entry> BY_PRIORITY = Comparator.comparingInt(entry ->
            entry.card().priority() == 0 ? Integer.MAX_VALUE : entry.card().priority());

    private static final Comparator<Entry> BY_AGE =
            Comparator.comparing((Entry entry) -> entry.card().createdAt()).thenComparingLong(Entry::ticket);

    private static final Comparator<Entry> DEFERRED_LAST =
            Comparator.comparing(entry -> entry.standing().deferredAt().orElse(Instant.MIN));
    private static final Comparator<Entry> BOARD_ORDER =
            BY_PRIORITY.thenComparingDouble(entry -> entry.card().position()).thenComparing(BY_AGE);

    /**
     * One ticket.
     *
     * @param ready whether its machine would take a slot now
     * @param busy whether it holds a slot, or a job of its own is still ending
     * @param proposed whether its pull request is open
     */
    public record Entry(
            long ticket, Card card, Phase phase, boolean ready, boolean busy, boolean proposed, Standing standing) {}

    /** One project's tickets. With a {@code hold}, none of them starts, for that reason. */
    public record Pool(int slots, Optional<String> hold, List<Entry> entries) {}

    /**
     * The projects that take cards from one board, whose tickets may block each other. A card's id means nothing on another board.
     *
     * @param idle the tickets of disabled projects, which only block
     */
    public record BoardPools(List<Pool> pools, List<Entry> idle) {}

    /**
     * What should happen now.
     *
     * @param starts the tickets to dispatch, most urgent first
     * @param cycles each cycle that has a queued member
     * @param canceledBlockers by ticket, the keys of the canceled cards that it waits for
     * @param waits by queued ticket, what the scheduler keeps it waiting for
     * @param crowdedOut the tickets that lack only a slot
     */
    public record Plan(
            List<Entry> starts,
            List<Cycle> cycles,
            Map<Long, List<String>> canceledBlockers,
            Map<Long, String> waits,
            Set<Long> crowdedOut) {}

    /** Tickets that wait for each other, and the keys of the cards between them that are no tickets. */
    public record Cycle(List<Entry> members, List<String> untracked) {}

    /** Whose turn it is to merge, and by ticket, what the others whose gates are open wait for. */
    public record Merges(Optional<Entry> turn, Map<Long, String> waits) {}

    private final Plan plan =
            new Plan(new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>(), new HashMap<>(), new HashSet<>());

    private Scheduler() {}

    public static Plan plan(List<BoardPools> boards, int maxWorkers) {
        Scheduler scheduler = new Scheduler();
        scheduler.shareOut(boards.stream().flatMap(scheduler::lineUp).toList(), maxWorkers);
        return scheduler.plan;
    }

    /**
     * Who merges next in one project. There, an entry is {@code ready} if its gates are open.
     *
     * @param hold why nothing may be merged, if that is so
     */
    public static Merges merges(List<Entry> entries, Optional<String> hold) {
        List<Entry> queue = entries.stream()
                .filter(entry -> entry.standing().role().isInLine() && entry.ready())
                .sorted(Comparator.comparing((Entry entry) -> entry.standing().role() != Role.KEEPS_TURN)
                        .thenComparing(BOARD_ORDER))
                .toList();
        Optional<String> obstacle = hold.or(() -> first(entries, Role.DEPLOY_FAILED)
                        .map(entry -> "a person to answer the failed deploy of "
                                + entry.card().key()))
                .or(() -> first(entries, Role.DEPLOYING)
                        .map(entry -> "the deploy of " + entry.card().key()))
                .or(() -> first(entries, Role.MERGING).map(Scheduler::mergeOf))
                .or(() -> first(entries, Role.KEEPS_TURN)
                        .filter(entry -> !entry.ready())
                        .map(Scheduler::mergeOf));
        Optional<Entry> turn =
                obstacle.isPresent() ? Optional.empty() : queue.stream().findFirst();
        Map<Long, String> waits = new HashMap<>();
        queue.stream()
                .skip(turn.isPresent() ? 1 : 0)
                .forEach(entry -> waits.put(entry.ticket(), obstacle.orElseGet(() -> mergeOf(queue.get(0)))));
        return new Merges(turn, waits);
    }

    /** The tickets, of one board's, that wait for no blocker and no sub-issue. */
    public static Set<Long> unblocked(List<Entry> entries) {
        Dependencies dependencies = new Dependencies(entries);
        return entries.stream()
                .filter(entry -> dependencies.unsatisfied(entry).isEmpty())
                .map(Entry::ticket)
                .collect(Collectors.toSet());
    }

    /** Of the tickets that projects on one board have for one card, the one by which it is judged as a blocker. */
    public static Optional<Entry> deciding(Stream<Entry> ofOneCard) {
        return ofOneCard.min(Dependencies.DECIDING_FIRST);
    }

    private static String mergeOf(Entry entry) {
        return "the merge of " + entry.card().key();
    }

    private Stream<Line> lineUp(BoardPools board) {
        List<Entry> entries = new ArrayList<>();
        board.pools().forEach(pool -> entries.addAll(pool.entries()));
        entries.addAll(board.idle());
        Dependencies dependencies = new Dependencies(entries);
        plan.cycles().addAll(dependencies.cycles());
        return board.pools().stream().map(pool -> lineUp(pool, dependencies));
    }

    private Line lineUp(Pool pool, Dependencies dependencies) {
        List<Entry> eligible = new ArrayList<>();
        for (Entry entry : pool.entries()) {
            if (entry.phase() != Phase.QUEUED) {
                continue;
            }
            List<Blocker> blockers = dependencies.unsatisfied(entry);
            if (!blockers.isEmpty()) {
                block(entry, blockers);
            } else if (pool.hold().isPresent()) {
                plan.waits().put(entry.ticket(), pool.hold().get());
            } else if (entry.ready() && !entry.busy()) {
                eligible.add(entry);
            }
        }
        eligible.sort(DEFERRED_LAST.thenComparing(BOARD_ORDER));
        int busy = (int) pool.entries().stream().filter(Entry::busy).count();
        return new Line(pool.slots(), busy, busy < pool.slots() ? singleFlight(pool, eligible) : eligible);
    }

    /** Of the tickets that must be vetted before they start, one at a time is, and none in the middle of a merge. */
    private List<Entry> singleFlight(Pool pool, List<Entry> eligible) {
        Optional<String> ahead = first(pool.entries(), Role.IN_VETTING)
                .map(Scheduler::dispatchOf)
                .or(() -> first(pool.entries(), Role.MERGING).map(Scheduler::mergeOf));
        List<Entry> free = new ArrayList<>();
        for (Entry entry : eligible) {
            if (entry.standing().role() != Role.WANTS_VETTING) {
                free.add(entry);
            } else if (ahead.isPresent()) {
                plan.waits().put(entry.ticket(), ahead.get());
            } else {
                ahead = Optional.of(dispatchOf(entry));
                free.add(entry);
            }
        }
        return free;
    }

    private static String dispatchOf(Entry entry) {
        return entry.card().key() + " to start first";
    }

    private static Optional<Entry> first(List<Entry> entries, Role role) {
        return entries.stream().filter(entry -> entry.standing().role() == role).min(BOARD_ORDER);
    }

    private void block(Entry entry, List<Blocker> blockers) {
        plan.waits()
                .put(
                        entry.ticket(),
                        blockers.stream()
                                .map(blocker -> describe(blocker, entry.card()))
                                .collect(Collectors.joining(", ")));
        List<String> canceled = blockers.stream()
                .filter(blocker -> blocker.progress() == Progress.CANCELED)
                .map(Blocker::key)
                .toList();
        if (!canceled.isEmpty()) {
            plan.canceledBlockers().put(entry.ticket(), canceled);
        }
    }

    /** Boards' own orders can't be compared, so among equal priorities the least busy project goes first. */
    private void shareOut(List<Line> lines, int maxWorkers) {
        Comparator<Line> turn = Comparator.comparing(Line::first, BY_PRIORITY)
                .thenComparingInt(line -> line.busy)
                .thenComparing(Line::first, BY_AGE);
        for (int busy = lines.stream().mapToInt(line -> line.busy).sum(); busy < maxWorkers; busy++) {
            Optional<Line> next = lines.stream().filter(Line::canStart).min(turn);
            if (next.isEmpty()) {
                break;
            }
            plan.starts().add(next.get().start());
        }
        for (Line line : lines) {
            String wait = line.busy >= line.slots
                    ? "a free slot (the project has " + line.slots + ")"
                    : "a free worker (maxWorkers is " + maxWorkers + ")";
            for (Entry entry : line.waiting) {
                plan.waits().put(entry.ticket(), wait);
                plan.crowdedOut().add(entry.ticket());
            }
        }
    }

    private static String describe(Blocker blocker, Card waiting) {
        return (waiting.blockers().contains(blocker) ? "blocker " : "sub-issue ")
                + blocker.key()
                + switch (blocker.progress()) {
                    case CANCELED -> " (canceled: remove the dependency)";
                    case UNKNOWN -> " (not on the board)";
                    case OPEN, COMPLETED -> "";
                };
    }

    private static final class Line {
        final int slots;
        final Deque<Entry> waiting;
        int busy;

        Line(int slots, int busy, List<Entry> waiting) {
            this.slots = slots;
            this.busy = busy;
            this.waiting = new ArrayDeque<>(waiting);
        }

        boolean canStart() {
            return busy < slots && !waiting.isEmpty();
        }

        Entry first() {
            return waiting.element();
        }

        Entry start() {
            busy++;
            return waiting.remove();
        }
    }
}
