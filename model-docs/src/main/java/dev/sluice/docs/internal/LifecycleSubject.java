package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.docs.Grid;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.verify.internal.LifecycleModel;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The lifecycle, as its page shows it. */
final class LifecycleSubject extends Subject<Step, LifecycleFacts> {
    private static final String ABANDONED = "Abandoned";
    private static final List<String> HEADLINES = List.of(
            "flip",
            "prevalidation needs a person",
            "brainstorm bail",
            "red CI too often",
            "job failed",
            "deploy failed",
            "reply",
            "retry the gates",
            "merged, to be watched",
            "merged");

    private static final Set<String> RARE = Set.of("no owner", "move rejected", "never closed", "close rejected");

    LifecycleSubject() {
        super(new LifecycleModel(Policy.builder().watchDeploys(true).build()));
    }

    @Override
    Diagram overview() {
        return Diagram.overview(
                        machine(), step -> step == Step.ABANDONED ? ABANDONED : workflow.columnName(step.column()))
                .withoutTriggers()
                .withoutRows("rested"::equals)
                .headlining(HEADLINES);
    }

    @Override
    Diagram tidyOverview() {
        return overview().withoutNode(ABANDONED).withoutRows(row -> row.startsWith("dragged") || RARE.contains(row));
    }

    @Override
    String caption() {
        return "The steps are grouped into the board's seven columns. " + EDGES
                + " Left out: a person can drag the card from anywhere to Ready or Needs Human, or off the lifecycle,"
                + " and a card that has no owner, or that the board won't move or close, goes to Needs Human.";
    }

    @Override
    String footnote() {
        StringBuilder table = new StringBuilder("\n## Steps by column\n\n| Column | Steps |\n|---|---|\n");
        for (Column column : workflow.columns()) {
            String steps = machine().states().stream()
                    .filter(step -> step.column() == column)
                    .map(Step::name)
                    .collect(Collectors.joining(", "));
            table.append("| ")
                    .append(workflow.columnName(column))
                    .append(" | ")
                    .append(steps)
                    .append(" |\n");
        }
        return table.toString();
    }

    @Override
    String print(Grid<Step, LifecycleFacts, Event> grid) {
        return grid.withoutEffects().toMarkdown();
    }
}
