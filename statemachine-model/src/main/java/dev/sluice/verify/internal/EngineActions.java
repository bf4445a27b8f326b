package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.CLOCK;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.fsm.Waits;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Reply;
import dev.sluice.verify.internal.Timers.Wait;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.Asked;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.CardEdited;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.JobBriefed;
import dev.sluice.workflow.Event.MergeTurn;
import dev.sluice.workflow.Event.Replied;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the scheduler, the clock and operators can do next. */
final class EngineActions {
    private static final String QUESTION = "question";

    private final ActionList<?, ?> moment;
    private final Instant now;

    EngineActions(ActionList<?, ?> moment) {
        this.moment = moment;
        this.now = moment.now;
    }

    void ingest(List<Column> columns) {
        for (Column column : columns) {
            boolean usual = column == moment.workflow.startColumn();
            if (usual || (moment.workflow.admits(column) && moment.allows(Trouble.MOVES))) {
                World world = moment.world.with(next -> {
                    next.ingested = true;
                    next.place(column);
                });
                moment.send(
                        usual ? ENGINE : PERSON, "a new card is in " + column.label(), BoardActions.read(world), world);
            }
        }
    }

    void schedule() {
        if (moment.isInLineToMerge()) {
            moment.send(ENGINE, "offers the turn to merge", new MergeTurn(now));
        }
        if (moment.phase() != Phase.QUEUED) {
            return;
        }
        // The card is reread, and what that finds is decided, before a slot is offered.
        if (!moment.takes(BoardActions.read(moment.world)) && moment.takes(new Dispatch(now, moment.world.brief()))) {
            World later = moment.world.with(world -> world.now = world.now.plusNanos(1));
            moment.send(ENGINE, "offers a slot", new Dispatch(later.now, moment.world.brief()), later);
        }
        if (moment.allows(Trouble.BLOCKERS)) {
            moment.send(PERSON, "cancels a blocker", new BlockerCanceled(now, "T-2"));
            moment.send(PERSON, "makes a cycle of blockers", new CycleFound(now, List.of("T-1", "T-2"), true));
            moment.send(
                    PERSON, "makes a cycle, told to another first", new CycleFound(now, List.of("T-2", "T-1"), false));
        }
    }

    /** An edit counts from when a read meets it. The engine reads the card before each push and merge. */
    void edit() {
        JobOrder job = moment.world.job;
        if (job != null && !job.brief().equals(moment.world.brief())) {
            Event briefed = new JobBriefed(now, job.number(), moment.world.brief());
            moment.send(
                    ENGINE,
                    "launches the job with the new text",
                    briefed,
                    moment.world.with(world -> world.job =
                            JobOrder.builder().from(job).brief(world.brief()).build()));
        }
        if (!moment.allows(Trouble.EDITS) || moment.world.gone || moment.world.prIs(PullRequest.State.MERGED)) {
            return;
        }

        World edited = moment.world.with(world -> {
            world.edits++;
            world.review = world.review.outdated();
        });
        Event strangers =
                new EditedByStranger(now, Optional.empty(), moment.facts.brief(), Optional.of(edited.brief()));
        if (moment.takes(strangers)) {
            moment.send(PERSON, "a stranger edits the ticket", strangers, edited);
        }
        if (moment.facts.brief().isPresent()) {
            moment.send(PERSON, "edits the ticket", new CardEdited(now, edited.brief()), edited);
        }
    }

    void passTime() {
        List<Instant> deadlines = new ArrayList<>(moment.deadlines());
        moment.facts.waits().timers().forEach(timer -> deadlines.add(timer.at()));
        Timers.echoEnds(moment.facts.card()).ifPresent(deadlines::add);
        deadlines.addAll(moment.facts.card().lateWrites().values());
        moment.facts.card().lag().map(Timers::ends).ifPresent(deadlines::addAll);
        for (Effect request : moment.world.forgeQueue) {
            if (request instanceof Merge merge) {
                deadlines.add(merge.until());
            }
        }
        if (moment.includes(Trouble.HASTE)) {
            moment.facts.resumes().forEach(resume -> deadlines.add(resume.plus(Duration.ofHours(1))));
        }
        Set<Wait> waits = EnumSet.noneOf(Wait.class);
        deadlines.forEach(due -> waits.add(Timers.until(now, due)));
        waits.remove(Wait.NONE);
        boolean waiting = !moment.world.boardQueue.isEmpty() || !moment.world.forgeQueue.isEmpty();
        for (Wait wait : waits) {
            Consumer<World> passing = world -> {
                Instant end = world.now.plus(wait.length);
                // A workflow's own timer may be longer than any other wait.
                world.now = moment.facts
                        .waits()
                        .next()
                        .map(Waits.Deadline::at)
                        .filter(due -> wait == Wait.LONG && due.isAfter(end))
                        .orElse(end);
                Instant window = world.lateWrite == null
                        ? null
                        : moment.facts.card().lateWrites().get(world.lateWrite);
                world.lateWrite = window != null && world.now.isBefore(window) ? world.lateWrite : null;
            };
            if (wait == Wait.SHORT || !waiting) {
                moment.unseen(CLOCK, wait.label, passing);
            } else if (moment.allows(Trouble.RACES)) {
                moment.upset(Actors.SLOW_SERVICE, wait.label + " with no answer", passing);
            }
        }
    }

    void operate() {
        if (!moment.includes(Trouble.ORDERS)) {
            return;
        }
        for (Command command : Command.values()) {
            Event order = new Commanded(now, command, "so");
            boolean applies = moment.takes(order);
            boolean vouches = applies && command == Command.APPROVE && moment.phase() == Phase.AWAITING;
            moment.send(
                    PERSON,
                    "says " + command.name().toLowerCase(Locale.ROOT),
                    order,
                    vouches ? moment.world.with(World::vouch) : moment.world);
            if (applies) {
                new CommentActions(moment).give(command, vouches ? moment.world.with(World::vouch) : moment.world);
            }
        }
        Ask question = moment.world.question;
        if (question != null) {
            moment.send(
                    ENGINE,
                    "posts the question",
                    new Asked(now, question.escalation(), List.of(QUESTION)),
                    moment.world.with(world -> world.question = null));
        }
        moment.send(PERSON, "replies in the chat", new Replied(now, new Reply("reply", QUESTION, "operator", "so")));
        if (moment.facts.barred().filter(BarredCommit::approvable).isPresent()) {
            moment.send(PERSON, "replies only yes", new Commanded(now, Command.REPLY, "yes"));
            moment.send(
                    PERSON,
                    "replies only yes in the chat",
                    new Replied(now, new Reply("reply", QUESTION, "operator", "yes")));
        }
    }
}
