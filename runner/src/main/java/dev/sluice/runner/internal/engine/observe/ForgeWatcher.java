package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Forge;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the pull requests of one project's unfinished tickets at each poll. */
public final class ForgeWatcher {
    private final ProjectState project;
    private final EngineState state;
    private final Decider decider;
    private final RepeatedRead<Forge> reads;
    private final PollTimer timer;

    /** Tickets with a write to the forge under way. A read that overlaps one may be stale, so it is made again. */
    private final Set<Long> writing = new HashSet<>();

    private final Set<Long> written = new HashSet<>();
    private final Set<Long> owed = new HashSet<>();

    private boolean tried;

    public ForgeWatcher(ProjectState project, EngineState state, OffLoop offLoop, Decider decider) {
        this.project = project;
        this.state = state;
        this.decider = decider;
        this.reads = new RepeatedRead<>(project.forge, state, offLoop);
        this.timer = new PollTimer(state.settings.poll());
    }

    void beginSweep() {
        tried = false;
        timer.ask();
        reads.retryNow();
    }

    void wake() {
        timer.ask();
    }

    /** Takes a webhook's news. It is throttled, since it may come too often to read the forge each time. */
    public void onNews() {
        timer.onNews();
    }

    public void writeBegan(long ticket) {
        writing.add(ticket);
        written.add(ticket);
    }

    public void writeEnded(long ticket) {
        writing.remove(ticket);
    }

    public boolean hasTriedPoll() {
        return tried || project.forge.block().isPresent();
    }

    Stream<String> outages() {
        return reads.outage().stream();
    }

    boolean hasWorkWorthAwaiting() {
        return project.checks.underWay() || ((project.checks.ended() || timer.isAsked()) && reads.isWorthAwaiting());
    }

    void launch() {
        if (!reads.canStart()) {
            return;
        }
        if (timer.isDue(state.now()) || project.checks.ended()) {
            timer.done(state.now());
            read(project.tickets().stream(), this::repeatReads);
        } else if (!writing.containsAll(owed)) {
            read(
                    List.copyOf(owed).stream()
                            .filter(ticket -> !writing.contains(ticket))
                            .map(state::ticket),
                    () -> {});
        }
    }

    private void read(Stream<Ticket> tickets, Runnable onAnswer) {
        Map<Long, List<Ticket>> byNumber = new LinkedHashMap<>();
        tickets.forEach(ticket -> {
            owed.remove(ticket.id);
            ticket.facts()
                    .pullRequest()
                    .filter(pr -> pr.state() != PullRequest.State.MERGED || takesOrders(ticket))
                    .ifPresent(pr -> byNumber.computeIfAbsent(pr.number(), number -> new ArrayList<>())
                            .add(ticket));
        });
        if (byNumber.isEmpty() && !project.checks.ended()) {
            reads.clearFailure();
            polled();
            return;
        }
        written.retainAll(writing);
        reads.start(
                forge -> forge.read(Collections.unmodifiableSet(byNumber.keySet())),
                found -> {
                    onAnswer.run();
                    found.forEach(
                            pr -> byNumber.getOrDefault(pr.number(), List.of()).forEach(ticket -> see(ticket, pr)));
                    Set<Long> shown = found.stream().map(PullRequest::number).collect(Collectors.toSet());
                    byNumber.forEach((number, owners) -> owners.stream()
                            .filter(ticket -> !shown.contains(number))
                            .forEach(ticket -> state.badTickets.reportMissing(ticket, number)));
                    polled();
                },
                () -> {
                    timer.ask();
                    polled();
                });
    }

    private void see(Ticket ticket, PullRequest pr) {
        state.badTickets.clearMissing(project, pr.number());
        if (written.contains(ticket.id)) {
            owed.add(ticket.id);
            return;
        }
        if (ticket.facts().pr().state() != PullRequest.State.MERGED) {
            decider.decide(ticket, new PrSeen(state.now(), pr, false));
        }
        if (ticket.facts().asOwn(pr).equals(pr)) {
            state.comments.lookAt(ticket, pr);
        }
    }

    /** A merged pull request has no more news but its comments, as when its deploy has failed. */
    private static boolean takesOrders(Ticket ticket) {
        Phase phase = ticket.position().phase();
        return phase == Phase.FAILED || phase == Phase.AWAITING;
    }

    /** Reads that tickets repeat at each poll go through the outbox, so one that keeps failing is reported like any effect. */
    private void repeatReads() {
        project.base = project.base.next();
        for (Ticket ticket : project.tickets()) {
            ticket.position()
                    .polledRead()
                    // The queued read may have begun before this poll, so a second one may wait behind it.
                    .filter(read -> state.outbox.of(ticket).stream()
                                    .filter(entry -> entry.effect().equals(read))
                                    .count()
                            < 2)
                    .ifPresent(read -> state.outbox.add(project, ticket.id, read, state.now()));
        }
    }

    private void polled() {
        if (!tried) {
            tried = true;
            state.changed();
        }
    }
}
