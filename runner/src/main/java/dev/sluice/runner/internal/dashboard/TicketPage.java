package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Finding;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.workflow.Command;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One card in full. One that isn't a ticket yet has no explanation, journal or jobs.
 *
 * @param card empty on any board but the local one
 */
record TicketPage(
        Frame frame,
        Layout layout,
        Tile tile,
        Optional<LocalCard> card,
        Optional<Explanation> explanation,
        List<Transition> journal,
        Optional<ReviewPanel> review,
        Optional<LogPanel> log,
        Optional<MergeOffer> merge) {
    static final int LONGEST_TIMELINE = 200;

    String body() {
        return card.map(LocalCard::body).orElse("");
    }

    boolean takes(Command command) {
        return explanation.map(it -> it.commands().contains(command)).orElse(false);
    }

    Optional<TicketStatus> status() {
        return explanation.map(Explanation::status);
    }

    List<Finding> findings() {
        return status().map(TicketStatus::findings).orElse(List.of());
    }

    Optional<String> cardUrl() {
        return Links.outside(status().flatMap(TicketStatus::url));
    }

    String mergeQuestion(boolean force) {
        return "Merge the pull request of " + tile.key() + " at "
                + merge.orElseThrow().pr().head().substring(0, 7)
                + (force ? ", whatever its review and its check say?" : "?")
                + (findings().stream().anyMatch(Finding::blocking) ? "\n\nIts review has blocking findings." : "")
                + waitNote();
    }

    String approvalQuestion() {
        return "Approve " + tile.key() + " as it is?" + waitNote();
    }

    private String waitNote() {
        return tile.waitingFor()
                .map(wait -> "\n\nIt is waiting for " + Format.line(wait, 300))
                .orElse("");
    }

    /** The ticket's own state may be a person's turn, which no state is as such. */
    Tone tone(String state) {
        return state.equals(tile.state()) ? tile.tone() : layout.states().tone(state);
    }

    /** Newest first, without routine entries. */
    List<Transition> timeline() {
        List<Transition> steps = new ArrayList<>(journal);
        steps.removeIf(Transition::routine);
        Collections.reverse(steps);
        return steps;
    }

    StateMap map() {
        return StateMap.of(layout.states(), journal, tile.state());
    }
}
