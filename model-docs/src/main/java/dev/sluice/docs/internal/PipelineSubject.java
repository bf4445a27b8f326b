package dev.sluice.docs.internal;

import dev.sluice.docs.Diagram;
import dev.sluice.docs.Grid;
import dev.sluice.docs.Markdown;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.verify.internal.PipelineModel;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Policy;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The pipeline, as its page shows it. */
final class PipelineSubject extends Subject<Status, PipelineFacts> {
    private static final List<String> HEADLINES = List.of(
            "pick up",
            "pick up at review",
            "developed",
            "review failed",
            "ready to merge",
            "merged",
            "job failed",
            "retry later",
            "pause gate",
            "resume in full",
            "changes requested",
            "PR closed");

    private static final Set<String> RARE = Set.of(
            "card gone",
            "card gone at work",
            "stop",
            "PR closed during rework",
            "nothing to rework",
            "cycle",
            "cycle, already reported",
            "edited by a stranger");

    PipelineSubject() {
        super(new PipelineModel(Policy.defaults()));
    }

    @Override
    Diagram overview() {
        return Diagram.overview(machine(), workflow::stateName)
                .withoutTriggers()
                .withoutRows("rested"::equals)
                .headlining(HEADLINES);
    }

    @Override
    Diagram tidyOverview() {
        return overview().withoutRows(RARE::contains);
    }

    @Override
    String caption() {
        return EDGES
                + " Left out: `sluice stop` or a deleted card pauses a ticket; a cycle of blockers or a stranger's"
                + " edit fails a pending one; a rework ends early if it changes nothing, or its pull request ends.";
    }

    @Override
    String footnote() {
        var obeying = Pipeline.machine(Policy.builder().obeyHumanMoves(true).build());
        List<String> usual = Markdown.rows(machine()).lines().skip(2).toList();
        return "\nWith `humanMoves: obey` these rows come too, straight after those for late writes.\n\n"
                + Markdown.rows(obeying)
                        .lines()
                        .filter(line -> !usual.contains(line))
                        .collect(Collectors.joining("\n", "", "\n"));
    }

    @Override
    String print(Grid<Status, PipelineFacts, Event> grid) {
        return grid.toMarkdown();
    }
}
