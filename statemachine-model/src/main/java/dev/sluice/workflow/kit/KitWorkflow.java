package dev.sluice.workflow.kit;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Waits;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.CommentOnCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.DropWorktree;
import dev.sluice.workflow.Effect.ExplainOnCard;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.ReadCardComments;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.Story;
import dev.sluice.workflow.Task;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Triage;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A workflow as its builder declared it. Extend it only to word things differently, as Sluice's own workflows do.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public class KitWorkflow<S extends Enum<S>, F extends TicketFacts<F>> implements Workflow<S, F> {
    protected final Policy policy;
    private final WorkflowBuilder<S, F> declared;
    private final Machine<S, F, Event, Effect> machine;
    private final List<Column> columns;

    protected KitWorkflow(WorkflowBuilder<S, F> declared) {
        this.declared = declared;
        this.policy = declared.policy;
        this.machine = declared.buildMachine();
        this.columns = declared.meanings.values().stream()
                .map(WorkflowBuilder.Meaning::column)
                .filter(column -> column != Column.UNMAPPED)
                .distinct()
                .toList();
    }

    @Override
    public final Machine<S, F, Event, Effect> machine() {
        return machine;
    }

    @Override
    public final Policy policy() {
        return policy;
    }

    @Override
    public final F initialFacts() {
        return declared.initialFacts;
    }

    @Override
    @SuppressWarnings("unchecked") // The facts are of a generated class, whose superclass is the value type.
    public final Class<F> factsType() {
        return (Class<F>) declared.initialFacts.getClass().getSuperclass();
    }

    @Override
    public final List<Column> columns() {
        return columns;
    }

    @Override
    public final Column column(S state) {
        return declared.meaning(state).column();
    }

    @Override
    public final String columnName(Column column) {
        return declared.columnName(column);
    }

    @Override
    public final List<Task> tasks() {
        return List.copyOf(declared.jobs.tasks);
    }

    @Override
    public boolean admits(Column column) {
        return column == startColumn();
    }

    /** A ticket that rests between two jobs queues for a slot again. */
    @Override
    public final Phase phase(S state, F facts) {
        Phase phase = declared.meaning(state).phase();
        return facts.holdsSlot() ? Phase.WORKING : phase == Phase.WORKING ? Phase.QUEUED : phase;
    }

    @Override
    public final Optional<String> dueTimer(F facts, Instant now) {
        return facts.waits().timers().stream()
                .filter(deadline -> longest(deadline.timer())
                        .map(longest -> QueuePart.isOver(deadline.at(), now, longest))
                        .orElse(!now.isBefore(deadline.at())))
                .min(Comparator.comparing(Waits.Deadline::at))
                .map(Waits.Deadline::timer);
    }

    @Override
    public final boolean hasWithdrawn(S state, F facts, Effect effect, long asking) {
        if (effect instanceof StartJob) {
            return !JobPart.asks(facts, asking);
        } else if (asking != 0 && !(effect instanceof ConfirmPr)) {
            // A read of the pull request is left out: even a superseded one brings news, such as a merge.
            return facts.waits().requests().stream().noneMatch(open -> open.number() == asking);
        } else if (effect instanceof MoveCard move) {
            return !CardSyncs.isOutstanding(facts.card(), move.number());
        } else if (effect instanceof ReadBase) {
            return !RedCiPart.baseRead(facts).equals(Optional.of(effect));
        } else if (effect instanceof ApproveCommit approve) {
            return !PushPart.holds(facts, approve.commit());
        } else if (effect instanceof Ask ask) {
            return !PersonPart.isOpen(facts, ask.escalation());
        } else if (effect instanceof DropWorktree) {
            // A stopped job's result comes after the decision to drop its worktree.
            return facts.keepsWorktree();
        }
        boolean takenAway =
                phase(state, facts) == Phase.RELEASED && facts.card().column() == Column.UNMAPPED;
        boolean comments =
                effect instanceof CommentOnCard || effect instanceof AskOnCard || effect instanceof ExplainOnCard;
        // The comments of a card that is gone are still read, or their orders would be obeyed on its return.
        return effect.destination() == Effect.Destination.BOARD
                && !(effect instanceof ReadCardComments)
                && (facts.card().gone().isPresent() || (takenAway && comments));
    }

    @Override
    public final Optional<Effect> polledRead(S state, F facts) {
        return declared.redCi.readers.contains(state) ? RedCiPart.baseRead(facts) : Optional.empty();
    }

    @Override
    public final Optional<String> waitingFor(S state, F facts, Instant now) {
        if (dropped(state, facts).isPresent()) {
            return Optional.empty();
        }
        return rest(state, facts, now)
                .map(end -> "another try at " + Prose.time(end))
                .or(() -> polledRead(state, facts).map(read -> RedCiPart.waitingFor(facts)))
                .or(() -> Optional.of(awaited(state, facts, now)).filter(words -> !words.isEmpty()));
    }

    @Override
    public Optional<Setback> stoppedBy(S state, F facts, Instant now) {
        return facts.setback()
                .filter(any -> phase(state, facts) == Phase.FAILED
                        || rest(state, facts, now).isPresent());
    }

    @Override
    public Optional<String> dropped(S state, F facts) {
        if (phase(state, facts) != Phase.RELEASED) {
            return Optional.empty();
        }
        return facts.card()
                .gone()
                .map(reason -> "the card " + reason)
                .or(() -> Optional.of("a person closed the card")
                        .filter(any -> facts.card().column() == Column.DONE));
    }

    @Override
    public final Story story(
            String row, Event event, Optional<S> entered, List<String> effects, Function<Column, String> columns) {
        return declared.stories.of(row, event, entered.map(declared::meaning), effects, columns);
    }

    @Override
    public Optional<String> objectionToMerge(S state, F facts, String head) {
        if (phase(state, facts) == Phase.QUEUED || phase(state, facts) == Phase.WORKING) {
            return Optional.of("it is being worked on again");
        }
        return PushPart.isApproved(facts, head)
                ? Optional.empty()
                : Optional.of(
                        facts.edited() ? EditPart.OLDER_TEXT : "nobody has reviewed commit " + Prose.commit(head));
    }

    @Override
    public boolean waitsForPerson(S state, F facts) {
        Phase phase = phase(state, facts);
        return phase == Phase.FAILED || phase == Phase.RELEASED || declared.people.awaited.contains(state);
    }

    @Override
    public final boolean needsPerson(S state, F facts) {
        boolean sluiceActs = facts.waits().has(BasePart.BASE_MERGE)
                || (polledRead(state, facts).isPresent() && facts.blame() != Triage.Blame.BASE);
        return switch (phase(state, facts)) {
            case FAILED -> true;
            case AWAITING -> waitsForPerson(state, facts) && !sluiceActs;
            case QUEUED, WORKING, RELEASED, FINISHED -> false;
        };
    }

    /** What the ticket waits for, when that is neither a rest nor the base's checks. Empty for nothing, or the scheduler. */
    protected String awaited(S state, F facts, Instant now) {
        String words = declared.meaning(state).waitingFor();
        return switch (phase(state, facts)) {
            case QUEUED, FINISHED -> "";
            case WORKING, AWAITING, RELEASED -> words;
            case FAILED ->
                facts.barred()
                        .map(barred -> barred.approvable()
                                ? "a person to approve the held commit, or to say what should change"
                                : "a person to have the agent take a secret out, since that can't be approved")
                        .orElse(words);
        };
    }

    /** When the ticket's rest ends, unless a person has taken it out of the queue meanwhile. */
    private Optional<Instant> rest(S state, F facts, Instant now) {
        boolean outOfTheQueue = phase(state, facts) == Phase.QUEUED && waitsForPerson(state, facts);
        return facts.waits().deadline(QueuePart.REST).filter(end -> now.isBefore(end) && !outOfTheQueue);
    }

    /**
     * The longest that a timer can run, by which a clock that was put back is noticed. It is unknown for a workflow's own
     * timers, whose deadlines may have been set when they were declared longer.
     */
    protected Optional<Duration> longest(String timer) {
        return timer.equals(QueuePart.REST.name()) ? Optional.of(QueuePart.longestRest(policy)) : Optional.empty();
    }
}
