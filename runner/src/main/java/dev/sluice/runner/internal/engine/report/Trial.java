package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.DoubtRead;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.RefuseOrder;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BaseMerged;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.CommitApproved;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.PrSeen;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a machine would do if a person acted now. Nothing of it is kept. */
record Trial(Position<?, ?> before, List<Position.Advance> steps) {
    /** Past the time for which a read may be taken for one that lags. */
    private static final Duration LATER = Duration.ofMinutes(11);

    /** An approval moves the ticket only once it has been recorded, so that is included. */
    static Trial order(Position<?, ?> position, Command command, String text, Instant now) {
        Trial trial = new Trial(position, List.of()).then(new Commanded(now, command, text));
        return trial.last(ApproveCommit.class)
                .map(approve -> trial.then(new CommitApproved(now, approve.commit())))
                .orElse(trial);
    }

    /** The move comes after any of Sluice's own. A machine may want the pull request read before it judges the move. */
    static Trial move(Position<?, ?> position, Column column, Instant now) {
        Trial start = new Trial(new Trial(position, List.of()).settled(now).after(), List.of());
        Trial atOnce = start.then(seen(column, now));
        Trial moved = atOnce.last(DoubtRead.class).isPresent() ? start.then(seen(column, now.plus(LATER))) : atOnce;
        return position.facts()
                .pullRequest()
                .filter(pr -> column == Column.DONE)
                .map(pr -> moved.then(new BaseMerged(now, pr.head(), pr.head())).then(new PrSeen(now, pr, true)))
                .orElse(moved);
    }

    /** A row that throws is the engine's to report, if the event ever comes. */
    Trial then(Event event) {
        List<Position.Advance> all = new ArrayList<>(steps);
        try {
            all.addAll(after().step(event));
        } catch (RuntimeException fault) {
            return this;
        }
        return new Trial(before, all);
    }

    /** Goes on until the board has taken the move that Sluice has asked for, if there is one. */
    Trial settled(Instant now) {
        return after().facts()
                .card()
                .move()
                .map(own -> then(new MoveDone(now, 0, own.number())))
                .orElse(this);
    }

    Position<?, ?> after() {
        return steps.isEmpty() ? before : steps.get(steps.size() - 1).next();
    }

    boolean changesState() {
        return !after().state().equals(before.state());
    }

    boolean isObeyed() {
        return !steps.isEmpty() && refusal().isEmpty();
    }

    Optional<String> refusal() {
        return last(RefuseOrder.class).map(RefuseOrder::reason);
    }

    /** Where Sluice would move the card. */
    Optional<Column> movesCardTo() {
        return last(MoveCard.class).map(MoveCard::to);
    }

    <T extends Effect> Optional<T> last(Class<T> kind) {
        return steps.stream()
                .flatMap(step -> step.effects().stream())
                .filter(kind::isInstance)
                .map(kind::cast)
                .reduce((earlier, later) -> later);
    }

    private static CardSeen seen(Column column, Instant at) {
        return new CardSeen(at, Long.MAX_VALUE, column, at);
    }
}
