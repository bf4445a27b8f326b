package dev.sluice.runner.internal.engine;

import dev.sluice.runner.TickResult;
import dev.sluice.runner.TickResult.Status;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.internal.Phase;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has happened in each project since a sweep began. */
final class Tally {
    private final Map<Site, EnumMap<Status, String>> seen = new HashMap<>();

    void reset() {
        seen.clear();
    }

    void count(Ticket ticket, Position<?, ?> before, Event event) {
        Phase was = before.phase();
        Phase is = ticket.position().phase();
        if (is != was && is == Phase.WORKING) {
            note(ticket, Status.SPAWNED_WORKER);
        } else if (is != was && is == Phase.FAILED) {
            note(ticket, Status.NEEDS_HUMAN);
        }
    }

    private void note(Ticket ticket, Status status) {
        seen.computeIfAbsent(ticket.site, site -> new EnumMap<>(Status.class)).putIfAbsent(status, ticket.key());
    }

    TickResult result(Site site, List<String> failures, boolean crowded, boolean busy) {
        TickResult.Builder result = TickResult.builder().project(site.name());
        if (!failures.isEmpty()) {
            return result.status(Status.ERROR)
                    .detail(String.join("; ", failures))
                    .build();
        }
        Optional<Map.Entry<Status, String>> first =
                seen.getOrDefault(site, new EnumMap<>(Status.class)).entrySet().stream()
                        .findFirst();
        if (first.isPresent()) {
            return result.status(first.get().getKey())
                    .detail(first.get().getValue())
                    .build();
        }
        return result.status(crowded ? Status.AT_CAPACITY : busy ? Status.IN_PROGRESS : Status.NO_ELIGIBLE_ITEMS)
                .build();
    }
}
