package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.Advice;
import dev.sluice.runner.Advice.Kind;
import dev.sluice.runner.MovePreview;
import dev.sluice.runner.MovePreview.Outcome;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.engine.state.Wait;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Standing;
import dev.sluice.workflow.internal.Prose;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says what a person can do about a ticket and what would follow, by trying each act on its machine. */
final class Adviser {
    private static final String NO_CHANGE = "Nothing changes for the ticket.";

    private final Ticket ticket;
    private final Position<?, ?> position;
    private final Instant now;
    private final Outcomes outcomes;

    Adviser(Ticket ticket, Instant now) {
        this.ticket = ticket;
        this.position = ticket.position();
        this.now = now;
        this.outcomes = new Outcomes(now);
    }

    /** What takes the work on comes first, the cheapest foremost, and what ends it comes last. */
    List<Advice> advice(Optional<Wait> wait) {
        List<Advice> advice = new ArrayList<>();
        if (wait.filter(it -> it.kind() == Wait.Kind.PAUSE).isPresent()) {
            advice.add(
                    new Advice(Kind.RESUME, Optional.empty(), Optional.empty(), "jobs start and merges go on again"));
        }
        order(Command.APPROVE).ifPresent(advice::add);
        Optional<PullRequest> mergeable = leftToMerge();
        Optional<String> objection = mergeable.flatMap(this::objection);
        if (mergeable.isPresent() && objection.isEmpty()) {
            advice.add(merge("the change lands on the base branch"));
        }
        for (Command command : List.of(Command.RETRY, Command.REPLY, Command.REVISE)) {
            order(command).ifPresent(advice::add);
        }
        objection
                .filter(any -> position.phase() == Phase.AWAITING)
                .ifPresent(why -> advice.add(merge("the change lands on the base branch, although " + why)));
        advice.addAll(moves(Set.of(Phase.QUEUED, Phase.WORKING, Phase.AWAITING)));
        order(Command.STOP).ifPresent(advice::add);
        advice.addAll(moves(Set.of(Phase.RELEASED)));
        return advice;
    }

    MovePreview preview(String columnName) {
        Column column = ticket.project.columns.meaning(columnName);
        Trial trial = Trial.move(position, column, now);
        Column from = trial.before().facts().card().column();
        if (column == from) {
            return new MovePreview(Outcome.TAKEN, NO_CHANGE);
        }
        Optional<Column> back = trial.movesCardTo().filter(to -> to != column && (to == from || !trial.changesState()));
        if (back.isPresent()) {
            return new MovePreview(Outcome.PUT_BACK, whyPutBack(trial.before(), back.get()));
        }
        Position<?, ?> after = trial.after();
        if (!trial.changesState() && (outcomes.hasAgent(after) || after.phase() == Phase.WORKING)) {
            return new MovePreview(
                    Outcome.AGENT_GOES_ON,
                    "Moving the card doesn't stop the agent. It works and spends on until the ticket is stopped.");
        }
        if (column == Column.DONE && after.takes(Ticket.trialDispatch(now))) {
            return new MovePreview(
                    Outcome.AGENT_GOES_ON,
                    "Moving the card doesn't take the ticket out of the queue. An agent starts on it unless it is stopped.");
        }
        return new MovePreview(
                Outcome.TAKEN,
                trial.changesState()
                        ? Prose.sentence(outcomes.ofMove(trial))
                        : after.waitingFor(now)
                                .map(wait -> Prose.sentence("the ticket waits for " + wait))
                                .orElse(NO_CHANGE));
    }

    private String whyPutBack(Position<?, ?> held, Column back) {
        String consequence = ", so Sluice would move the card back to " + ticket.project.columns.name(back) + ".";
        if (held.phase() == Phase.FINISHED) {
            return "The ticket is finished" + consequence + " Further changes need a new ticket.";
        }
        if (held.phase() == Phase.FAILED) {
            return "The ticket is unfinished and waits for a person" + consequence;
        }
        return openPullRequest()
                .map(pr -> "Pull request " + pr.number() + " is still open" + consequence
                        + " Merge it to finish the ticket, or close it to drop the work.")
                .orElse("The ticket hasn't left its present step" + consequence);
    }

    private Optional<Advice> order(Command command) {
        return Optional.of(Trial.order(position, command, "text", now))
                .filter(Trial::isObeyed)
                .map(trial -> new Advice(
                        Kind.ORDER, Optional.of(command), Optional.empty(), outcomes.ofOrder(command, trial)));
    }

    /** The moves that would stand and lead to one of these phases. Of those with the same outcome, the leftmost is given. */
    private List<Advice> moves(Set<Phase> phases) {
        List<Advice> moves = new ArrayList<>();
        Set<String> told = new HashSet<>();
        boolean gone = position.facts().card().gone().isPresent();
        for (Column column : gone ? List.<Column>of() : ticket.project.workflow.columns()) {
            Trial trial = Trial.move(position, column, now);
            boolean requeues = position.phase() == Phase.QUEUED
                    && position.waitsForPerson()
                    && column == ticket.project.workflow.startColumn();
            if (column != position.facts().card().column()
                    && (trial.changesState() || requeues)
                    && phases.contains(trial.after().phase())
                    && told.add(outcomes.ofMove(trial))) {
                moves.add(new Advice(
                        Kind.MOVE,
                        Optional.empty(),
                        Optional.of(ticket.project.columns.name(column)),
                        outcomes.ofMove(trial)));
            }
        }
        return moves;
    }

    /**
     * The open pull request, unless it can't be merged, or Sluice is at work on it or would merge it by itself. A workflow
     * that hands pull requests to people has a state for that, so it has taken back the one of a ticket that failed.
     */
    private Optional<PullRequest> leftToMerge() {
        return openPullRequest()
                .filter(pr -> pr.mergeability() != PullRequest.Mergeability.CONFLICTING)
                .filter(pr -> position.phase() != Phase.FAILED || position.mergesItself())
                .filter(pr -> position.needsPerson()
                        && position.standing().role() == Standing.Role.NONE
                        && order(Command.APPROVE).isEmpty());
    }

    private Optional<String> objection(PullRequest pr) {
        List<String> failing = position.facts().failingChecks();
        return position.objectionToMerge(pr.head())
                .or(() -> Optional.of("these checks fail: " + String.join(", ", failing))
                        .filter(any -> !failing.isEmpty()));
    }

    private Optional<PullRequest> openPullRequest() {
        return position.facts().pullRequest().filter(pr -> pr.state() == PullRequest.State.OPEN);
    }

    private static Advice merge(String outcome) {
        return new Advice(Kind.MERGE, Optional.empty(), Optional.empty(), outcome);
    }
}
