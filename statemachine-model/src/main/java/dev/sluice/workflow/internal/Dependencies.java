package dev.sluice.workflow.internal;

import dev.sluice.fsm.internal.Cycles;
import dev.sluice.port.Blocker;
import dev.sluice.port.Progress;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Scheduler.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
        List<Blocker> blockers = entry.card().blockers();
        return blockers.isEmpty()
                ? blockers
                : blockers.stream().filter(blocker -> !isSatisfied(blocker)).toList();
    }

    List<List<Entry>> cycles() {
        return Cycles.in(entries.size(), this::waitsFor).stream()
                .map(cycle -> cycle.stream().map(entries::get).toList())
                .filter(cycle -> cycle.stream().anyMatch(entry -> entry.phase() == Phase.QUEUED))
                .toList();
    }

    private boolean isSatisfied(Blocker blocker) {
        Integer index = indexByCard.get(blocker.id());
        return Scheduler.isSatisfied(
                blocker, index == null ? Phase.RELEASED : entries.get(index).phase());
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
