package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Blocker;
import dev.sluice.port.Progress;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.Holds;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.StuckTickets;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.runner.internal.store.Outage;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.Prose;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the outages and holds that last, apart from those that one ticket's status tells. */
record Troubles(EngineState state) {
    private static final int LONGEST = 1000;

    /** Those that need a person come first, and then the oldest. */
    List<Trouble> all() {
        return state.enabledProjects().stream()
                .flatMap(project -> Stream.of(outages(project), spentDay(project), canceledBlockers(project))
                        .flatMap(each -> each))
                .sorted(Comparator.comparing((Trouble trouble) -> !trouble.needsPerson())
                        .thenComparing(Trouble::since))
                .toList();
    }

    /** Projects may share an agent, a quota or a configuration, whose outage is stored under only one of them. */
    private Stream<Trouble> outages(ProjectState project) {
        List<Outage> agents = state.holds.agents.of(project);
        Set<String> onTickets = project.tickets().stream()
                .flatMap(ticket -> Stream.concat(
                        state.badTickets.fault(ticket).stream(), state.badTickets.missingPullRequest(ticket).stream()))
                .collect(Collectors.toSet());
        return Stream.of(
                        state.outages.all().stream()
                                .filter(outage -> outage.project().equals(project.name())
                                        || outage.kind() == Outage.Kind.BAD_CONFIGURATION),
                        agents.stream(),
                        project.board.block().stream(),
                        project.forge.block().stream())
                .flatMap(outages -> outages)
                .distinct()
                .filter(outage -> switch (outage.kind()) {
                    case DOWN, UNAUTHORIZED, BAD_CONFIGURATION, NO_WORKER -> true;
                    case RATE_LIMITED -> outage.blocks(state.now());
                    case AGENT_QUOTA -> agents.contains(outage) && outage.blocks(state.now());
                    case AGENT_UNUSABLE -> agents.contains(outage);
                    case BAD_TICKET -> !StuckTickets.concerns(outage) && !onTickets.contains(outage.reason());
                    case DAY_BUDGET -> false;
                })
                .map(outage -> new Trouble(
                        project.name(),
                        Prose.sentence(Prose.bothEnds(Holds.describe(outage), LONGEST)),
                        outage.since(),
                        Wait.during(outage).needsPerson()));
    }

    /** One for the project, however many tickets are held. Nothing else tells of a card that was canceled out of sight. */
    private static Stream<Trouble> canceledBlockers(ProjectState project) {
        List<Ticket> held = project.tickets().stream()
                .filter(ticket -> ticket.position().dropped().isEmpty()
                        && List.of(Phase.QUEUED, Phase.FAILED)
                                .contains(ticket.position().phase()))
                .filter(ticket -> canceled(ticket).findAny().isPresent())
                .toList();
        String pairs = held.stream()
                .flatMap(ticket -> canceled(ticket).map(blocker -> blocker.key() + " blocks " + ticket.key()))
                .collect(Collectors.joining(", "));
        return held.stream().map(Ticket::since).min(Comparator.naturalOrder()).stream()
                .map(since -> new Trouble(
                        project.name(),
                        "A canceled card still blocks work: " + Prose.line(pairs, LONGEST / 2)
                                + ". Remove the dependency, or reopen the card.",
                        since,
                        true));
    }

    private static Stream<Blocker> canceled(Ticket ticket) {
        return ticket.card().blockers().stream().filter(blocker -> blocker.progress() == Progress.CANCELED);
    }

    /** It goes by today's budget and not by the stored outage, since the budget may have been changed. */
    private Stream<Trouble> spentDay(ProjectState project) {
        if (!state.holds.dayIsSpent(project)) {
            return Stream.empty();
        }
        return Stream.of(new Trouble(
                project.name(),
                "The day's budget is spent (" + state.jobs.spentToday(project, state.now())
                        + "), so no job starts until " + Prose.time(state.holds.tomorrow())
                        + ", unless the budget is raised.",
                state.outages.all().stream()
                        .filter(outage -> outage.kind() == Outage.Kind.DAY_BUDGET
                                && outage.project().equals(project.name()))
                        .map(Outage::since)
                        .findFirst()
                        .orElse(state.now().truncatedTo(ChronoUnit.DAYS)),
                false));
    }
}
