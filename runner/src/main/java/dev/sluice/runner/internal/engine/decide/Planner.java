package dev.sluice.runner.internal.engine.decide;

import dev.sluice.runner.internal.engine.report.WaitReasons;
import dev.sluice.runner.internal.engine.service.RetryLater;
import dev.sluice.runner.internal.engine.state.BoardTickets;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.Standing.Role;
import dev.sluice.workflow.internal.Scheduler;
import dev.sluice.workflow.internal.Scheduler.BoardPools;
import dev.sluice.workflow.internal.Scheduler.Entry;
import dev.sluice.workflow.internal.Scheduler.Plan;
import dev.sluice.workflow.internal.Scheduler.Pool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the engine's state into the scheduler's input, and returns the scheduler's answer. */
public final class Planner {
    private Planner() {}

    /** A project whose board is {@code unreachable} keeps no slot from the others. */
    static Plan plan(EngineState state, Predicate<ProjectState> unreachable) {
        Instant now = state.now();
        List<JobRow> live = state.slots.liveJobs();
        Set<Long> withAgents = live.stream()
                .filter(job -> job.stage().takesSlot())
                .map(JobRow::ticket)
                .collect(Collectors.toSet());
        Set<Long> withAnyJob = live.stream().map(JobRow::ticket).collect(Collectors.toSet());
        Map<BoardTickets, List<Pool>> pools = new LinkedHashMap<>();
        for (ProjectState project : state.enabledProjects()) {
            Optional<String> hold = state.holds
                    .onDispatch(project)
                    .map(Wait::words)
                    .or(() -> unreachable.test(project) ? Optional.of("the board to answer") : Optional.empty());
            Predicate<Ticket> allowed = hold.isPresent() ? ticket -> true : state.holds.agents.mayProbe(project);
            List<Entry> entries = new ArrayList<>(project.tickets().size());
            for (Ticket ticket : project.tickets()) {
                Phase phase = ticket.position().phase();
                boolean ready = ticket.isReady(now) && allowed.test(ticket);
                boolean busy = state.slots.isAtWork(ticket)
                        || (phase == Phase.AWAITING ? withAgents : withAnyJob).contains(ticket.id);
                entries.add(ticket.entry(ready, busy, standing(state, ticket)));
            }
            pools.computeIfAbsent(project.onBoard, any -> new ArrayList<>())
                    .add(new Pool(project.config.slots(), hold, entries));
        }
        List<BoardPools> boards = new ArrayList<>();
        pools.forEach((board, sharing) -> boards.add(new BoardPools(sharing, board.idle())));
        return Scheduler.plan(boards, state.settings.maxWorkers());
    }

    static Scheduler.Merges merges(EngineState state, ProjectState project) {
        MergeTurn turn = new MergeTurn(state.now());
        List<Entry> entries = new ArrayList<>();
        for (Ticket ticket : project.tickets()) {
            Position<?, ?> position = ticket.position();
            Standing standing = standing(state, ticket);
            if (position.phase() != Phase.QUEUED && standing.role() != Role.NONE) {
                boolean ready = standing.role().isInLine() && position.takes(turn);
                entries.add(ticket.entry(ready, false, standing));
            }
        }
        return Scheduler.merges(entries, state.holds.onPause().map(Wait::words));
    }

    public static WaitReasons waitReasons(EngineState state) {
        Map<Long, String> mergeWaits = new HashMap<>();
        state.enabledProjects()
                .forEach(project -> mergeWaits.putAll(merges(state, project).waits()));
        return new WaitReasons(state, plan(state, project -> false), mergeWaits);
    }

    /** The ticket's standing, except that one whose effects keep failing gives up its turn to vet or to merge. */
    private static Standing standing(EngineState state, Ticket ticket) {
        Standing standing = ticket.position().standing();
        boolean stuck = switch (standing.role()) {
            case IN_VETTING -> failing(state, ticket).findAny().isPresent();
            case KEEPS_TURN ->
                failing(state, ticket).anyMatch(entry -> entry.effect().destination() == Effect.Destination.FORGE)
                        || state.badTickets.missingPullRequest(ticket).isPresent();
            default -> false;
        };
        return stuck ? Standing.PLAIN : standing;
    }

    private static Stream<OutboxEntry> failing(EngineState state, Ticket ticket) {
        return state.outbox.of(ticket).stream().filter(entry -> entry.attempts() > RetryLater.ATTEMPTS_WORTH_AWAITING);
    }
}
