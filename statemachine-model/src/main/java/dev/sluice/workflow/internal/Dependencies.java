package dev.sluice.workflow.internal;

import dev.sluice.fsm.internal.Cycles;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Progress;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Which of one project's tickets wait for which. */
final class Dependencies {
    private final List<Entry> entries;
    private final Map<String, Integer> indexByCard = new HashMap<>();

    Dependencies(List<Entry> entries) {
        this.entries = entries;
        for (int i = 0; i < entries.size(); i++) {
            indexByCard.put(entries.get(i).card().id(), i);
        }
    }

    List<Blocker> unsatisfied(Entry entry) {
        Card card = entry.card();
        return card.blockers().isEmpty() && card.subIssues().isEmpty()
                ? List.of()
                : Stream.concat(
                                card.blockers().stream(),
                                card.subIssues().stream().filter(child -> holdsUp(child, card)))
                        .filter(blocker -> !isSatisfied(blocker))
                        .distinct()
                        .toList();
    }

    /** A canceled sub-issue is simply no longer part of the work. One that its parent blocks is meant to come second. */
    private boolean holdsUp(Blocker child, Card parent) {
        Integer index = indexByCard.get(child.id());
        return child.progress() != Progress.CANCELED
                && (index == null
                        || entries.get(index).card().blockers().stream()
                                .noneMatch(blocker -> blocker.id().equals(parent.id())));
    }

    List<List<Entry>> cycles() {
        return Cycles.in(entries.size(), this::waitsFor).stream()
                .map(cycle -> cycle.stream().map(entries::get).toList())
                .filter(cycle -> cycle.stream().anyMatch(entry -> entry.phase() == Phase.QUEUED))
                .toList();
    }

    /** A card dragged to Done says nothing of work that Sluice is still doing on it. */
    private boolean isSatisfied(Blocker blocker) {
        Integer index = indexByCard.get(blocker.id());
        Phase phase = index == null ? Phase.RELEASED : entries.get(index).phase();
        return phase == Phase.FINISHED || (phase == Phase.RELEASED && blocker.progress() == Progress.COMPLETED);
    }

    private int[] waitsFor(int index) {
        List<Blocker> blockers = unsatisfied(entries.get(index));
        return blockers.isEmpty()
                ? new int[0]
                : blockers.stream()
                        .filter(blocker -> blocker.progress() != Progress.CANCELED)
                        .mapToInt(blocker -> indexByCard.getOrDefault(blocker.id(), -1))
                        .filter(target -> target >= 0)
                        .toArray();
    }
}
