package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.Card;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.WorkerStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that the pages show of all tickets at one moment. Two are equal if no page would differ.
 *
 * @param latestComments of the local cards, since a comment may alter nothing else
 * @param changes counts transitions, since one can add to a timeline and alter nothing else
 */
record Overview(
        List<TicketStatus> tickets,
        List<Tile> tiles,
        List<JobStatus> jobs,
        List<String> latestComments,
        boolean paused,
        Optional<String> fault,
        List<Trouble> troubles,
        List<RaisedAlert> alerts,
        List<WorkerStatus> workers,
        long changes) {
    static final Overview EMPTY = new Overview(
            List.of(), List.of(), List.of(), List.of(), false, Optional.empty(), List.of(), List.of(), List.of(), -1);

    static Overview load(Sluice sluice, List<Layout> layouts, long changes) {
        List<TicketStatus> tickets = sluice.status();
        List<JobStatus> jobs = sluice.runningJobs();
        List<Tile> tiles = new ArrayList<>();
        List<String> latestComments = new ArrayList<>();
        for (Layout layout : layouts) {
            Map<String, Card> local = new LinkedHashMap<>();
            if (layout.hasLocalBoard()) {
                sluice.localBoard(layout.name()).cards().forEach(card -> local.put(card.key(), card));
            }
            local.values().forEach(card -> card.latestComment().ifPresent(latestComments::add));
            for (TicketStatus ticket : tickets) {
                if (ticket.project().equals(layout.name())) {
                    Optional<Card> card = Optional.ofNullable(local.remove(ticket.key()));
                    tiles.add(Tile.of(layout, ticket, card, hasJob(ticket, jobs)));
                }
            }
            local.values().forEach(card -> tiles.add(Tile.untracked(layout, card)));
        }
        return new Overview(
                tickets,
                tiles,
                jobs,
                latestComments,
                sluice.isPaused(),
                sluice.engineFault(),
                sluice.troubles(),
                sluice.alerts(),
                sluice.workers(),
                changes);
    }

    private static boolean hasJob(TicketStatus ticket, List<JobStatus> jobs) {
        return jobs.stream()
                .anyMatch(job ->
                        job.project().equals(ticket.project()) && job.key().equals(ticket.key()));
    }

    Stream<TicketStatus> ticketsOf(String project) {
        return tickets.stream().filter(ticket -> ticket.project().equals(project));
    }

    /** As on the command line, case doesn't matter and {@code 12} will do for {@code #12}. */
    Optional<Tile> find(String project, String key) {
        return tiles.stream()
                .filter(tile -> tile.project().equalsIgnoreCase(project))
                .filter(tile -> tile.key().equalsIgnoreCase(key) || tile.key().equals("#" + key))
                .reduce((older, newer) -> newer);
    }
}
