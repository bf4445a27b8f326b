package dev.sluice.workflow.internal;

import dev.sluice.fsm.internal.Cycles;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler.Cycle;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of one board's tickets wait for which, directly or through cards that are no tickets. */
final class Dependencies {
    /** A card whose label has changed is a ticket in two projects. Work under way or proposed counts first, then work that is finished. */
    static final Comparator<Entry> DECIDING_FIRST = Comparator.comparing(
                    (Entry entry) -> entry.phase() == Phase.RELEASED && !entry.proposed())
            .thenComparing(entry -> entry.phase() == Phase.FINISHED)
            .thenComparing(entry -> !entry.proposed())
            .thenComparing(entry -> !entry.card().inScope());

    private final List<Entry> entries;
    private final Map<String, Integer> indexByCard = new HashMap<>();

    /** By card, the tickets that block it. Sluice doesn't follow a card that is no ticket, so this is all it knows of one. */
    private final Map<String, List<Blocker>> blockersOfUntracked = new HashMap<>();

    Dependencies(List<Entry> entries) {
        this.entries = entries;
        for (int i = 0; i < entries.size(); i++) {
            indexByCard.merge(entries.get(i).card().id(), i, this::deciding);
        }
        for (Entry entry : entries) {
            Card card = entry.card();
            for (String blocked : card.blocking()) {
                if (!isTracked(blocked)) {
                    blockersOfUntracked
                            .computeIfAbsent(blocked, id -> new ArrayList<>())
                            .add(new Blocker(card.id(), card.key(), card.progress()));
                }
            }
        }
    }

    private int deciding(int one, int other) {
        return DECIDING_FIRST.compare(entries.get(one), entries.get(other)) <= 0 ? one : other;
    }

    List<Blocker> unsatisfied(Entry entry) {
        Card card = entry.card();
        return card.blockers().isEmpty() && card.subIssues().isEmpty()
                ? List.of()
                : Stream.concat(
                                card.blockers().stream(),
                                card.subIssues().stream().filter(child -> holdsUp(child, entry)))
                        .filter(blocker -> !isSatisfied(blocker))
                        .distinct()
                        .toList();
    }

    /**
     * A canceled sub-issue is no longer part of the work, and one that is open beside its parent's pull request is a follow-up.
     * One that waits for its parent is meant to come second.
     */
    private boolean holdsUp(Blocker child, Entry parent) {
        return child.progress() != Progress.CANCELED && !parent.proposed() && !leadsTo(child, parent.card());
    }

    private boolean leadsTo(Blocker from, Card target) {
        Set<String> seen = new HashSet<>();
        Deque<Blocker> next = new ArrayDeque<>(List.of(from));
        while (!next.isEmpty() && !seen.contains(target.id())) {
            Blocker blocker = next.pop();
            Integer index = indexByCard.get(blocker.id());
            if (isSatisfied(blocker) || !seen.add(blocker.id())) {
                continue;
            }
            next.addAll(blockersOfUntracked.getOrDefault(blocker.id(), List.of()));
            if (index != null) {
                next.addAll(entries.get(index).card().blockers());
                next.addAll(entries.get(index).card().subIssues());
            }
        }
        return seen.contains(target.id());
    }

    List<Cycle> cycles() {
        return Cycles.in(entries.size(), this::waitsFor).stream()
                .map(cycle -> cycle.stream().map(entries::get).toList())
                .filter(cycle -> cycle.stream().anyMatch(entry -> entry.phase() == Phase.QUEUED))
                .map(cycle -> new Cycle(cycle, untrackedIn(cycle)))
                .toList();
    }

    private List<String> untrackedIn(List<Entry> cycle) {
        Set<String> members = cycle.stream().map(entry -> entry.card().id()).collect(Collectors.toSet());
        return cycle.stream()
                .flatMap(entry -> unsatisfied(entry).stream())
                .filter(blocker -> !members.contains(blocker.id()))
                .filter(blocker -> ticketsBehind(blocker).anyMatch(ticket -> members.contains(ticket.id())))
                .map(Blocker::key)
                .distinct()
                .toList();
    }

    /** The unfinished tickets that block this card, if it is an open one that is no ticket. */
    private Stream<Blocker> ticketsBehind(Blocker card) {
        return blockersOfUntracked.getOrDefault(card.id(), List.of()).stream()
                .filter(ticket -> card.progress() == Progress.OPEN && !isSatisfied(ticket));
    }

    /** Polls may no longer list a ticket that is out of scope. */
    private boolean isTracked(String card) {
        Integer index = indexByCard.get(card);
        return index != null && entries.get(index).card().inScope();
    }

    /** A card in Done says nothing of work that Sluice is still doing on it, or that is in an open pull request and not in the base. */
    private boolean isSatisfied(Blocker blocker) {
        boolean completed = blocker.progress() == Progress.COMPLETED;
        Integer index = indexByCard.get(blocker.id());
        if (index == null) {
            return completed;
        }
        Entry ticket = entries.get(index);
        return ticket.phase() == Phase.FINISHED
                || (ticket.phase() == Phase.RELEASED && completed && !ticket.proposed());
    }

    private int[] waitsFor(int index) {
        List<Blocker> blockers = unsatisfied(entries.get(index));
        return blockers.isEmpty()
                ? new int[0]
                : blockers.stream()
                        .flatMap(blocker -> Stream.concat(Stream.of(blocker), ticketsBehind(blocker)))
                        .filter(blocker -> blocker.progress() != Progress.CANCELED)
                        .mapToInt(blocker -> indexByCard.getOrDefault(blocker.id(), -1))
                        .filter(target -> target >= 0)
                        .toArray();
    }
}
