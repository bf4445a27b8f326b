package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.BAD_BOARD;
import static dev.sluice.verify.internal.Actors.BOARD;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.verify.internal.ActionList.Prelude;
import dev.sluice.verify.internal.Timers.Wait;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.CardConfirmed;
import dev.sluice.workflow.Event.CardGone;
import dev.sluice.workflow.Event.CardSeen;
import dev.sluice.workflow.Event.CardSeen.Recency;
import dev.sluice.workflow.Event.CloseAnswered;
import dev.sluice.workflow.Event.MoveDone;
import dev.sluice.workflow.Event.MoveRejected;
import dev.sluice.workflow.Event.MoveSkipped;
import dev.sluice.workflow.Event.MoveTimedOut;
import dev.sluice.workflow.Event.RequestRejected;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What the board, and people at it, can do next. */
final class BoardActions {
    private final ActionList<?, ?> moment;
    private final CardSync card;
    private final List<Column> columns;

    private BoardActions(ActionList<?, ?> moment, List<Column> columns) {
        this.moment = moment;
        this.card = moment.facts.card();
        this.columns = columns;
    }

    static void add(ActionList<?, ?> moment, List<Column> columns) {
        BoardActions board = new BoardActions(moment, columns);
        List<Prelude> preludes = board.preludes();
        if (!moment.world.boardQueue.isEmpty()) {
            board.requests(moment.world.boardQueue.get(0), preludes);
        }
        board.reads(preludes);
        Column late = moment.world.lateWrite;
        if (late != null && !moment.world.gone) {
            moment.unseen(BAD_BOARD, "the write of " + late.label() + " lands late", world -> {
                world.place(late);
                world.lateWrite = null;
            });
        }
    }

    static Event read(World world) {
        return world.gone
                ? new CardGone(world.now, world.deleted ? CardGone.DELETED : "was archived")
                : new CardSeen(world.now, world.mark, world.column, world.changedAt);
    }

    private List<Prelude> preludes() {
        List<Prelude> preludes = new ArrayList<>(List.of(moment.nothing()));
        if (moment.allows(Trouble.MOVES)) {
            for (Column column : columns) {
                if (column != moment.world.column || moment.world.gone) {
                    preludes.add(moment.prelude(
                            PERSON, "moves the card to " + column.label(), world -> world.place(column)));
                }
            }
            if (!moment.world.gone) {
                preludes.add(moment.prelude(PERSON, "archives the card", world -> world.gone = true));
            }
        }
        if (moment.allows(Trouble.DELETIONS) && !moment.world.gone) {
            preludes.add(moment.prelude(PERSON, "deletes the card", world -> {
                world.gone = true;
                world.deleted = true;
                world.formerColumn = world.column;
                world.lagsUntil = world.now.plus(Wait.MEDIUM.length);
            }));
        }
        return preludes;
    }

    /** While a move is outstanding, a read that finds a person's move is no different from a stale one. */
    private void reads(List<Prelude> preludes) {
        boolean moving = card.move().isPresent();
        for (Prelude prelude : preludes) {
            if (!moving || prelude.actor() == null || prelude.world().gone) {
                moment.send(prelude, BOARD, "a poll reads the card", read(prelude.world()), prelude.world());
            }
        }
        Instant lagsUntil = moment.world.lagsUntil;
        if (lagsUntil != null && moment.now.isBefore(lagsUntil)) {
            Column former = moment.world.formerColumn;
            moment.mislead(
                    BAD_BOARD,
                    "a lagging read shows " + former.label(),
                    new CardSeen(
                            moment.now,
                            moment.world.mark,
                            former,
                            moment.now,
                            moment.world.deleted ? Recency.SAME : Recency.NEWER));
        }
        if (moment.includes(Trouble.STALE_READS)) {
            moment.mislead(
                    BAD_BOARD,
                    "a replica shows an older card",
                    new CardSeen(moment.now, moment.world.mark, columns.get(0), moment.now, Recency.OLDER));
        }
        if (moment.includes(Trouble.STALE_READS) && (moving || card.settledMark() > 0)) {
            long mark = moving ? moment.world.mark : card.settledMark() - 1;
            // A person may have had the card anywhere.
            for (Column column : moment.includes(Trouble.MOVES)
                    ? columns
                    : List.of(moving ? moment.world.column : moment.world.formerColumn)) {
                CardSeen stale = new CardSeen(moment.now, mark, column, moment.now);
                moment.mislead(BAD_BOARD, "a read from before the last move shows " + column.label(), stale);
            }
        }
    }

    private void requests(Effect request, List<Prelude> preludes) {
        if (!moment.wants(request)) {
            moment.unseen(ENGINE, "drops the withdrawn request to " + request.summary(), BoardActions::dequeue);
            if (request instanceof MoveCard move && !moment.world.gone) {
                move(new Prelude(BAD_BOARD, "a withdrawn move was under way", moment.world), move);
            }
            return;
        }
        for (Prelude prelude : preludes) {
            answer(prelude, request);
        }
        if (request instanceof MoveCard move
                && !moment.world.gone
                && move.from().contains(moment.world.column)) {
            failToMove(move);
        } else if (request instanceof CloseIssue && moment.allows(Trouble.REFUSALS)) {
            World after = moment.world.with(BoardActions::dequeue);
            moment.send(BAD_BOARD, "doesn't show the issue closed", new CloseAnswered(moment.now, false), after);
            moment.send(
                    BAD_BOARD,
                    "refuses to close the issue",
                    new RequestRejected(moment.now, RequestRejected.Awaited.CLOSE, "no"),
                    after);
        }
    }

    private void answer(Prelude prelude, Effect request) {
        World found = prelude.world();
        World after = found.with(BoardActions::dequeue);
        if (found.gone) {
            moment.send(prelude, BOARD, "the card is found gone", read(found), after);
        } else if (request instanceof MoveCard move) {
            move(prelude, move);
        } else if (request instanceof ConfirmCard) {
            moment.send(prelude, BOARD, "the card is reread", new CardConfirmed(moment.now, found.column), after);
        } else if (request instanceof CloseIssue) {
            moment.send(
                    prelude,
                    BOARD,
                    "the issue is closed and read back",
                    new CloseAnswered(moment.now, found.column == Column.DONE),
                    after);
        } else if (prelude.actor() == null) {
            moment.unseen(BOARD, "archives the card if it is in Done", world -> {
                dequeue(world);
                world.gone = world.column == Column.DONE;
            });
        }
    }

    private void move(Prelude prelude, MoveCard move) {
        Column found = prelude.world().column;
        boolean undated = moment.includes(Trouble.UNDATED_CARDS);
        boolean allowed = found == move.to() || move.from().contains(found);
        World after = prelude.world().with(world -> {
            endWrite(world);
            if (allowed && found != move.to()) {
                world.place(move.to());
                world.lagsUntil = undated ? world.now.plus(Wait.MEDIUM.length) : null;
            }
        });
        if (allowed) {
            moment.send(
                    prelude,
                    BOARD,
                    "the card is moved to " + move.to().label(),
                    new MoveDone(moment.now, after.mark, move.number(), found == move.to(), undated),
                    after);
            return;
        }
        String label = "the move finds it in " + found.label();
        moment.send(prelude, BOARD, label, new MoveSkipped(moment.now, after.mark, move.number(), found, false), after);
        moment.send(
                prelude,
                BOARD,
                "after a wait, " + label,
                new MoveSkipped(moment.now, after.mark, move.number(), found, true),
                after);
    }

    private void failToMove(MoveCard move) {
        World world = moment.world;
        if (world.column == move.to()) {
            return;
        }
        String write = "the write of " + move.to().label();
        // A cap: one write is in doubt at a time.
        if (moment.allows(Trouble.LATE_WRITES) && card.lateWrites().isEmpty()) {
            Event timedOut = new MoveTimedOut(moment.now, move.to());
            // Such a write lands at once, lands later in the window, or is lost when the window closes.
            moment.send(BAD_BOARD, write + " times out", timedOut, world.with(next -> next.lateWrite = move.to()));
        }
        if (moment.allows(Trouble.REFUSALS)) {
            World after = world.with(BoardActions::endWrite);
            moment.send(
                    BAD_BOARD,
                    write + " is refused",
                    new MoveRejected(moment.now, after.mark, move.number(), world.column, "no"),
                    after);
        }
    }

    private static void endWrite(World world) {
        dequeue(world);
        world.mark++;
    }

    private static void dequeue(World world) {
        world.boardQueue = world.boardQueue.subList(1, world.boardQueue.size());
    }
}
