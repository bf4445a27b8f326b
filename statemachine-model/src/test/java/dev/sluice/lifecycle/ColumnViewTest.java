package dev.sluice.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Place;
import dev.sluice.fsm.Row;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The steps, grouped into their columns, against the seven-column diagram written out. */
class ColumnViewTest {
    private static final List<String> DIAGRAM = List.of(
            "READY > PLANNING",
            "PLANNING > IN_PROGRESS",
            "IN_PROGRESS > AI_REVIEWING",
            "AI_REVIEWING > AI_REVIEWING",
            "AI_REVIEWING > DEPLOYING",
            "AI_REVIEWING > DONE",
            "DEPLOYING > DONE",
            "READY > NEEDS_HUMAN",
            "PLANNING > NEEDS_HUMAN",
            "IN_PROGRESS > NEEDS_HUMAN",
            "AI_REVIEWING > NEEDS_HUMAN",
            "DEPLOYING > NEEDS_HUMAN",
            "NEEDS_HUMAN > READY");

    /** A defer, a failed spawn, and a person's merge with and without a watch. */
    private static final List<String> PROSE =
            List.of("READY > READY", "PLANNING > READY", "NEEDS_HUMAN > DONE", "NEEDS_HUMAN > DEPLOYING");

    /** Rows that follow a person's own move or order, or the board's refusal, to wherever that leads. */
    private static final Pattern NOT_SLUICES_CHOICE = Pattern.compile(
            "(dragged|approved|retry the|revise|card gone|no owner|move rejected|never closed|close rejected).*");

    @Test
    void sluiceMovesACardOnlyAlongTheDiagramsEdges() {
        Set<String> edges = new TreeSet<>();
        for (Row<Step, LifecycleFacts, Event, Effect> row : Lifecycle.machine().rows()) {
            if (row.target().isPresent()
                    && !NOT_SLUICES_CHOICE.matcher(row.name()).matches()) {
                row.from().stream()
                        .filter(from -> from != Step.ABANDONED)
                        .forEach(from -> edges.add(
                                from.column() + " > " + row.target().get().column()));
            }
        }
        // Going from one step to the next within these columns moves no card.
        edges.removeAll(
                Set.of("PLANNING > PLANNING", "IN_PROGRESS > IN_PROGRESS", "DEPLOYING > DEPLOYING", "DONE > DONE"));

        assertThat(edges)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(DIAGRAM.stream(), PROSE.stream()).toList());
    }

    @Test
    void everyWayToNeedsHumanFlipsCommentsAndAsks() {
        assertThat(Lifecycle.machine().entryEffects(new Place.State<>(Step.NEEDS_HUMAN)))
                .contains("move to Needs Human", "ask on the card", "ask");
    }

    @Test
    void theOnlyRowThatMergesPassesEveryGate() {
        assertThat(Lifecycle.machine().rows())
                .filteredOn(row -> row.effects().contains("merge"))
                .singleElement()
                .satisfies(row -> assertThat(row.guards())
                        .contains(
                                "card still in AI reviewing",
                                "PR open and not a draft",
                                "head is the labelled commit",
                                "checks passed",
                                "required checks present",
                                "no changes requested",
                                "mergeable",
                                "no protected path touched",
                                "size within the cap"));
    }
}
