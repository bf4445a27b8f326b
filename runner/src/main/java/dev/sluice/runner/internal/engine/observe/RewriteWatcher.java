package dev.sluice.runner.internal.engine.observe;

import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.git.Branches;
import dev.sluice.workflow.Event.PrStranded;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fetches the base at each poll while pull requests wait for a person, who could merge what a forced push has dropped. */
public final class RewriteWatcher {
    private final ProjectState project;
    private final EngineState state;
    private final Decider decider;
    private final RepeatedRead<Branches> reads;
    private final PollTimer timer;

    public RewriteWatcher(ProjectState project, EngineState state, OffLoop offLoop, Decider decider) {
        this.project = project;
        this.state = state;
        this.decider = decider;
        this.reads = new RepeatedRead<>(project.git, state, offLoop);
        this.timer = new PollTimer(state.settings.poll());
    }

    Stream<String> outages() {
        return reads.outage().stream();
    }

    /** Starts a check if one is due. The local forge needs none, since it closes such a pull request itself. */
    void launch() {
        if (project.config.forge().isEmpty() || !timer.isDue(state.now()) || !reads.canStart()) {
            return;
        }
        timer.done(state.now());

        Map<Ticket, String> heads = new LinkedHashMap<>();
        for (Ticket ticket : project.tickets()) {
            ticket.facts()
                    .pullRequest()
                    .filter(pr -> ticket.position().takes(new PrStranded(state.now(), pr.head(), "")))
                    .ifPresent(pr -> heads.put(ticket, pr.head()));
        }
        if (heads.isEmpty()) {
            reads.clearFailure();
            return;
        }

        Map<String, String> byBranch = heads.keySet().stream()
                .collect(Collectors.toMap(Ticket::branch, ticket -> Objects.requireNonNull(heads.get(ticket))));
        reads.start(git -> git.stranded(byBranch), reasons -> report(heads, reasons), () -> {});
    }

    private void report(Map<Ticket, String> heads, Map<String, String> reasons) {
        heads.forEach((ticket, head) -> Optional.ofNullable(reasons.get(ticket.branch()))
                .ifPresent(reason -> decider.decide(ticket, new PrStranded(state.now(), head, reason))));
    }
}
