package dev.sluice.workflow.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Row;
import dev.sluice.lifecycle.Lifecycle;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Reply;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Size;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every row of every workflow, told with every event that it can take. */
class StoriesTest {
    private static final Instant AT = Instant.EPOCH;
    private static final Pattern JARGON = Pattern.compile(
            "(?i)\\b(flip|spawn|brainstorm|bail|reverse-sync|green|red|CI|PR|row|guard|gates?|lens(es)?|head|slot|sweep|pulse"
                    + "|dispatch|prevalidat\\w*|preflight|refut\\w*|escalat\\w*|worktree|forge|unmapped|drift|verdict)\\b"
                    + "|\\w_\\w|\\d{4}-\\d\\d|[{}`]|->|next step");

    private static final List<Event> EVENTS = events();

    @Test
    void theSamplesHaveEveryKindOfEvent() {
        assertThat(Stream.of(Event.class.getDeclaredClasses()).filter(Class::isRecord))
                .allMatch(kind -> EVENTS.stream().anyMatch(kind::isInstance));
    }

    @Test
    void noJargonGetsThrough() {
        Policy everything = Policy.builder()
                .obeyHumanMoves(true)
                .watchDeploys(true)
                .addLenses("style")
                .build();

        assertThat(Stream.of(
                                Pipeline.workflow(everything),
                                Lifecycle.workflow(everything),
                                Errand.of(Policy.defaults(), w -> {}))
                        .flatMap(workflow -> stories(workflow).stream())
                        .distinct())
                .hasSizeGreaterThan(500)
                .filteredOn(story -> JARGON.matcher(story).find()
                        || !story.matches("[A-Z].*[.”]")
                        || story.startsWith("Sluice noted where"))
                .isEmpty();
    }

    @Test
    void aRowThatIsGoneIsStillToldByItsEvent() {
        Workflow<?, ?> workflow = Pipeline.workflow(Policy.defaults());

        assertThat(EVENTS)
                .filteredOn(event -> !(event instanceof Event.Pulse))
                .extracting(event -> workflow.story("gone", event, Optional.empty(), List.of(), Column::label)
                        .text())
                .noneMatch(story -> JARGON.matcher(story).find());
    }

    @Test
    void wordsForAMisspeltRowAreRefused() {
        assertThatThrownBy(() -> Errand.of(Policy.defaults(), w -> w.stories.tell("It is written.", "writen")))
                .hasMessageContaining("words for rows that it lacks: [writen]");
    }

    private static <S extends Enum<S>> List<String> stories(Workflow<S, ?> workflow) {
        List<String> stories = new ArrayList<>();
        for (Row<S, ?, Event, Effect> row : workflow.machine().rows()) {
            List<Event> taken =
                    EVENTS.stream().filter(row.eventType()::isInstance).toList();
            for (Event event : taken.isEmpty() ? List.of(new Event.Pulse(AT)) : taken) {
                stories.add(workflow.story(row.name(), event, row.target(), row.effects(), Column::label)
                        .text());
            }
        }
        return stories;
    }

    private static List<Event> events() {
        Brief brief = new Brief("T-1", "Add a basket", "");
        List<Event> events = new ArrayList<>(List.of(
                new Event.CardSeen(AT, 0, Column.TODO, AT),
                new Event.CardSeen(AT, 0, Column.UNMAPPED, AT),
                new Event.CardGone(AT, "was canceled"),
                new Event.CardConfirmed(AT, Column.DONE),
                new Event.MoveDone(AT, 0, 1),
                new Event.MoveSkipped(AT, 0, 1, Column.DONE, false),
                new Event.MoveTimedOut(AT, Column.DONE),
                new Event.MoveRejected(AT, 0, 1, Column.DONE, "no"),
                new Event.Dispatch(AT, brief),
                new Event.CycleFound(AT, List.of("T-1", "T-2"), true),
                new Event.BlockerCanceled(AT, "T-2"),
                new Event.JobAborted(AT, 1, "no"),
                new Event.CommitApproved(AT, "0123456789"),
                new Event.PrOpened(AT, "c", pr(PullRequest.State.OPEN)),
                new Event.BranchMoved(AT, "c", "d"),
                new Event.PrRejected(AT, "c", "no"),
                new Event.BaseMerged(AT, "c", "d"),
                new Event.BaseMerged(AT, "c", "c"),
                new Event.BaseConflicts(AT, "c", List.of("a.txt")),
                new Event.BaseSeen(AT, "c", List.of(), List.of(), false),
                new Event.PrStranded(AT, "c", "no"),
                new Event.CardEdited(AT, brief),
                new Event.EditedByStranger(AT),
                new Event.JobBriefed(AT, 1, brief),
                new Event.JobDue(AT, 1, true),
                new Event.JobStarted(AT, 1),
                new Event.Pulse(AT),
                new Event.PreflightEnded(AT, Optional.of("no")),
                new Event.PastWorkFound(AT),
                new Event.MergeTurn(AT),
                new Event.Inspected(AT, pr(PullRequest.State.OPEN), new Size(3, List.of()), Optional.empty()),
                new Event.MergeAnswered(AT, Optional.empty()),
                new Event.MergeDue(AT, AT),
                new Event.MergeLapsed(AT),
                new Event.MergeVetted(AT),
                new Event.MergeVetoed(AT, "freeze", "no"),
                new Event.CloseAnswered(AT, true),
                new Event.RequestRejected(AT, Event.RequestRejected.Awaited.CLOSE, "no"),
                new Event.Asked(AT, 1, List.of()),
                new Event.Replied(AT, new Reply("r", "q", "kim", "two\nlines"))));
        Stream.of(PullRequest.State.values()).forEach(state -> events.add(new Event.PrSeen(AT, pr(state), true)));
        Stream.of(Command.values()).forEach(command -> events.add(new Event.Commanded(AT, command, "")));
        Stream.concat(
                        Stream.of(Verdict.values()).map(Answer::of),
                        Stream.of(Failure.values()).map(failure -> Answer.failed(failure, "no")))
                .map(answer -> JobResult.builder()
                        .number(1)
                        .head("c")
                        .differsFromBase(true)
                        .answer(answer)
                        .build())
                .forEach(result -> events.add(new Event.JobEnded(AT, result)));
        return events;
    }

    private static PullRequest pr(PullRequest.State state) {
        return PullRequest.builder()
                .number(1)
                .state(state)
                .branch("b")
                .head("c")
                .createdAt(AT)
                .build();
    }
}
