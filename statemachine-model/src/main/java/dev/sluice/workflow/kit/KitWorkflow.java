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
import dev.sluice.workflow.Task;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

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
        Optional<Instant> rest = facts.waits().deadline(QueuePart.REST).filter(now::isBefore);
        boolean outOfTheQueue = phase(state, facts) == Phase.QUEUED && waitsForPerson(state, facts);
        if (rest.isPresent() && !outOfTheQueue) {
            return Optional.of("another try at " + rest.get().truncatedTo(ChronoUnit.SECONDS) + because(facts));
        }
        return polledRead(state, facts).isPresent()
                ? Optional.of(RedCiPart.waitingFor(facts))
                : Optional.of(awaited(state, facts, now)).filter(words -> !words.isEmpty());
    }

    @Override
    public Optional<String> objectionToMerge(S state, F facts, String head) {
        if (phase(state, facts) == Phase.QUEUED || phase(state, facts) == Phase.WORKING) {
            return Optional.of("it is being worked on again");
        }
        return PushPart.isApproved(facts, head)
                ? Optional.empty()
                : Optional.of(facts.edited() ? EditPart.OLDER_TEXT : "nobody has reviewed commit " + head);
    }

    @Override
    public boolean waitsForPerson(S state, F facts) {
        Phase phase = phase(state, facts);
        return phase == Phase.FAILED || phase == Phase.RELEASED || declared.people.awaited.contains(state);
    }

    /** What the ticket waits for, when that is neither a rest nor the base's checks. Empty for nothing, or the scheduler. */
    protected String awaited(S state, F facts, Instant now) {
        String words = declared.meaning(state).waitingFor();
        return switch (phase(state, facts)) {
            case QUEUED, FINISHED -> "";
            case WORKING, AWAITING -> words;
            case FAILED -> words + because(facts) + PushPart.wayThrough(facts);
            case RELEASED ->
                facts.card()
                        .gone()
                        .map(reason -> "a person: the card " + reason)
                        .orElse(words);
        };
    }

    /** The setback, as a sentence to add to another. */
    protected static String because(TicketFacts<?> facts) {
        return facts.setback()
                .map(setback -> ". " + Prose.bothEnds(setback.inFull(), 2000))
                .orElse("");
    }

    /**
     * The longest that a timer can run, by which a clock that was put back is noticed. It is unknown for a workflow's own
     * timers, whose deadlines may have been set when they were declared longer.
     */
    protected Optional<Duration> longest(String timer) {
        return timer.equals(QueuePart.REST.name()) ? Optional.of(QueuePart.longestRest(policy)) : Optional.empty();
    }
}
