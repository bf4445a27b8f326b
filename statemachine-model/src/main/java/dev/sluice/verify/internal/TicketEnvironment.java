package dev.sluice.verify.internal;

import static dev.sluice.verify.internal.Actors.CLOCK;
import static dev.sluice.verify.internal.Actors.ENGINE;
import static dev.sluice.verify.internal.Actors.PERSON;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Action;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Situation;
import dev.sluice.lifecycle.LifecycleEffect.AddLabel;
import dev.sluice.lifecycle.LifecycleEffect.ArchiveCard;
import dev.sluice.lifecycle.LifecycleEffect.Ask;
import dev.sluice.lifecycle.LifecycleEffect.CloseIssue;
import dev.sluice.lifecycle.LifecycleEffect.Inspect;
import dev.sluice.lifecycle.LifecycleEffect.Merge;
import dev.sluice.lifecycle.LifecycleEffect.Preflight;
import dev.sluice.lifecycle.LifecycleEffect.RemoveLabel;
import dev.sluice.lifecycle.LifecycleEvent.Asked;
import dev.sluice.lifecycle.LifecycleEvent.MergeTurn;
import dev.sluice.lifecycle.LifecycleEvent.Replied;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Reply;
import dev.sluice.verify.internal.Timers.Wait;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.Event.BlockerCanceled;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.CycleFound;
import dev.sluice.workflow.Event.Dispatch;
import dev.sluice.workflow.Event.EditedByStranger;
import dev.sluice.workflow.Event.Pulse;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.internal.Phase;
import dev.sluice.workflow.internal.Standing;
import dev.sluice.workflow.internal.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The engine, the services and the people around one ticket, with the troubles that a scenario allows. */
public final class TicketEnvironment<S extends Enum<S>, F extends TicketFacts<F>>
        implements Environment<S, F, Event, Effect, World> {
    private static final Brief BRIEF = new Brief("T-1", "A ticket", "");
    private static final String QUESTION = "question";

    /** Comments, links, alerts and the like have no answer and change nothing that a machine reads. */
    private static final List<Class<?>> REQUESTS = List.of(
            MoveCard.class,
            ConfirmCard.class,
            CloseIssue.class,
            ArchiveCard.class,
            OpenPr.class,
            ConfirmPr.class,
            MergeBase.class,
            Preflight.class,
            Inspect.class,
            Merge.class);

    private final Model<S, F> model;
    private final Machine<S, F, Event, Effect> machine;
    private final Workflow<S, F> workflow;
    private final Set<Trouble> troubles;
    private final List<Column> columns;
    private final int upsets;

    TicketEnvironment(Model<S, F> model, Machine<S, F, Event, Effect> machine, Set<Trouble> troubles, int upsets) {
        this.upsets = upsets;
        this.model = model;
        this.machine = machine;
        this.workflow = model.workflow();
        this.troubles = EnumSet.noneOf(Trouble.class);
        this.troubles.addAll(troubles);
        this.columns = Stream.concat(workflow.columns().stream(), Stream.of(Column.UNMAPPED))
                .toList();
    }

    /** The workflow's columns, and one that it has no use for. */
    public List<Column> columns() {
        return columns;
    }

    @Override
    public World initialWorld() {
        return new World(upsets);
    }

    @Override
    public List<Action<Event, World>> actions(Situation<S, F, World> situation) {
        Moment<S, F> moment = new Moment<>(machine, workflow, troubles, situation);
        Event pulse = new Pulse(moment.now);
        if (!moment.world.ingested) {
            ingest(moment);
        } else if (moment.takes(pulse)) {
            // The engine sends pulses until one is refused, before any other event.
            moment.send(ENGINE, "takes the next step", pulse, moment.world);
        } else {
            schedule(moment);
            JobActions.add(moment);
            ForgeActions.add(moment);
            BoardActions.add(moment, columns);
            passTime(moment);
            operate(moment);
        }
        return moment.actions();
    }

    private void ingest(Moment<S, F> moment) {
        for (Column column : columns) {
            boolean usual = column == workflow.startColumn();
            if (usual || (workflow.admits(column) && moment.allows(Trouble.MOVES))) {
                World world = moment.world.with(next -> {
                    next.ingested = true;
                    next.place(column);
                });
                moment.send(
                        usual ? ENGINE : PERSON, "a new card is in " + column.label(), BoardActions.read(world), world);
            }
        }
    }

    private void schedule(Moment<S, F> moment) {
        if (workflow.standing(moment.state, moment.facts).role() == Standing.Role.WANTS_MERGE) {
            moment.send(ENGINE, "offers the turn to merge", new MergeTurn(moment.now), moment.world);
        }
        if (workflow.phase(moment.state, moment.facts) != Phase.QUEUED) {
            return;
        }
        // The card is reread, and what that finds is decided, before a slot is offered.
        if (!moment.takes(BoardActions.read(moment.world)) && moment.takes(new Dispatch(moment.now, BRIEF))) {
            World later = moment.world.with(world -> world.now = world.now.plusNanos(1));
            moment.send(ENGINE, "offers a slot", new Dispatch(later.now, BRIEF), later);
            if (moment.allows(Trouble.BLOCKERS)) {
                moment.send(PERSON, "a stranger edits the ticket", new EditedByStranger(moment.now), moment.world);
            }
        }
        if (moment.allows(Trouble.BLOCKERS)) {
            moment.send(PERSON, "cancels a blocker", new BlockerCanceled(moment.now, "T-2"), moment.world);
            moment.send(
                    PERSON,
                    "makes a cycle of blockers",
                    new CycleFound(moment.now, List.of("T-1", "T-2"), true),
                    moment.world);
            moment.send(
                    PERSON,
                    "makes a cycle, told to another first",
                    new CycleFound(moment.now, List.of("T-2", "T-1"), false),
                    moment.world);
        }
    }

    private void passTime(Moment<S, F> moment) {
        List<Instant> deadlines = new ArrayList<>(model.deadlines(moment.state, moment.facts));
        workflow.wakeAt(moment.state, moment.facts).ifPresent(deadlines::add);
        deadlines.addAll(moment.facts.card().lateWrites().values());
        for (Effect request : moment.world.forgeQueue) {
            if (request instanceof Merge merge) {
                deadlines.add(merge.until());
            }
        }
        if (moment.includes(Trouble.HASTE)) {
            model.resumes(moment.facts).forEach(resume -> deadlines.add(resume.plus(Duration.ofHours(1))));
        }
        Set<Wait> waits = EnumSet.noneOf(Wait.class);
        deadlines.forEach(due -> waits.add(Timers.until(moment.now, due)));
        waits.remove(Wait.NONE);
        boolean waiting = !moment.world.boardQueue.isEmpty() || !moment.world.forgeQueue.isEmpty();
        for (Wait wait : waits) {
            Consumer<World> passing = world -> {
                world.now = world.now.plus(wait.length);
                world.lateWrite = wait == Wait.SHORT ? world.lateWrite : null;
            };
            if (wait == Wait.SHORT || !waiting) {
                moment.unseen(CLOCK, wait.label, passing);
            } else if (moment.allows(Trouble.RACES)) {
                moment.upset(Actors.SLOW_SERVICE, wait.label + " with no answer", passing);
            }
        }
    }

    private void operate(Moment<S, F> moment) {
        if (!moment.includes(Trouble.ORDERS)) {
            return;
        }
        for (Command command : Command.values()) {
            moment.send(
                    PERSON,
                    "says " + command.name().toLowerCase(Locale.ROOT),
                    new Commanded(moment.now, command, "so"),
                    moment.world);
        }
        Ask question = moment.world.question;
        if (question != null) {
            moment.send(
                    ENGINE,
                    "posts the question",
                    new Asked(moment.now, question.escalation(), List.of(QUESTION)),
                    moment.world.with(world -> world.question = null));
        }
        moment.send(
                PERSON,
                "replies in the chat",
                new Replied(moment.now, new Reply("reply", QUESTION, "operator", "so")),
                moment.world);
    }

    @Override
    public World react(World before, Decision.Taken<S, F, Effect> taken) {
        F facts = taken.facts();
        return before.with(world -> {
            world.boardQueue = stillQueued(world.boardQueue, facts);
            world.forgeQueue = stillQueued(world.forgeQueue, facts);
            taken.effects().forEach(effect -> accept(world, effect, facts));
            if (world.question != null && !workflow.wants(facts, world.question)) {
                world.question = null;
            }
        });
    }

    /** The oldest request may be under way already, and then it is too late to withdraw it. */
    private List<Effect> stillQueued(List<Effect> queue, F facts) {
        if (queue.isEmpty()) {
            return queue;
        }
        List<Effect> kept = new ArrayList<>(queue.size());
        for (int i = 0; i < queue.size(); i++) {
            Effect request = queue.get(i);
            boolean writes = request instanceof MoveCard
                    || request instanceof OpenPr
                    || request instanceof Merge
                    || request instanceof MergeBase;
            if (workflow.wants(facts, request) || (i == 0 && writes && troubles.contains(Trouble.RACES))) {
                kept.add(request);
            }
        }
        return kept;
    }

    private void accept(World world, Effect effect, F facts) {
        if (effect instanceof StartJob start) {
            start(world, start.order());
        } else if (effect instanceof StopJob stop) {
            world.job = world.job != null && world.job.number() == stop.job() ? null : world.job;
        } else if (REQUESTS.contains(effect.getClass()) && workflow.wants(facts, effect)) {
            if (effect.destination() == Effect.Destination.BOARD) {
                world.boardQueue = enqueue(world.boardQueue, effect);
            } else {
                world.forgeQueue = enqueue(world.forgeQueue, effect);
            }
        } else if (effect instanceof Ask ask && troubles.contains(Trouble.ORDERS)) {
            world.question = ask;
        } else if (effect instanceof AddLabel add) {
            label(world, add.label(), List.of(add.label()));
        } else if (effect instanceof RemoveLabel remove) {
            label(world, remove.label(), List.of());
        }
    }

    private void start(World world, JobOrder order) {
        world.job = order;
        if (model.beginsRun(order)) {
            world.prInRun = false;
            world.deployHealthy = false;
            world.review = Review.NONE;
        }
        if (order.opensRun() && world.prIs(PullRequest.State.MERGED)) {
            world.tip = World.BASE;
            world.unpushed = false;
            world.foreign = null;
        }
    }

    /** Only tampering makes a label matter. */
    private void label(World world, String label, List<String> labels) {
        if (troubles.contains(Trouble.TAMPERING) && label.equals(ForgeChanges.MERGE_READY)) {
            world.editPr(pr -> pr.labels(labels));
        }
    }

    /** A cap: a request that repeats a waiting one takes its place. */
    private static List<Effect> enqueue(List<Effect> queue, Effect request) {
        List<Effect> longer = new ArrayList<>(queue);
        longer.remove(request);
        longer.add(request);
        return longer;
    }

    @Override
    public Object key(Situation<S, F, World> situation) {
        World world = situation.world();
        F facts = situation.facts();
        Key key = new Key(world).add(situation.state()).card(facts.card());
        key.add(world.upsetsLeft + 1)
                .add(world.ingested)
                .add(world.gone)
                .add(world.gone ? null : world.column)
                .add(world.lateWrite);
        addBranch(key, world, facts);
        key.add(world.job == null ? null : world.job.stage())
                .add(world.job != null && world.job.number() == facts.job());
        world.boardQueue.forEach(request -> addRequest(key, request, facts));
        world.forgeQueue.forEach(request -> addRequest(key, request, facts));
        key.add(0).add(world.question != null).add(world.deployHealthy);
        if (troubles.contains(Trouble.HASTE)) {
            key.resumes(model.resumes(facts));
        }
        model.addFacts(key, situation.state(), facts);
        Review review = world.review;
        if (review.commits().stream().anyMatch(key::knows)) {
            key.among(review.commits())
                    .add(review.lenses())
                    .add(review.blocking())
                    .add(world.lensesNeeded);
        }
        return key.toString();
    }

    private void addBranch(Key key, World world, F facts) {
        PullRequest known = facts.pullRequest().orElse(null);
        key.add(world.prInRun).add(known != null && world.pr != null && known.number() == world.pr.number());
        key.commit(World.BASE).commit(world.tip).commit(world.foreign).add(world.unpushed);
        key.pullRequest(world.pr, model.answeredReviews(facts)).pullRequest(known, model.answeredReviews(facts));
        key.pullRequest(world.laggingPr, model.answeredReviews(facts));
    }

    private void addRequest(Key key, Effect request, F facts) {
        key.add(1 + REQUESTS.indexOf(request.getClass())).add(workflow.wants(facts, request));
        if (request instanceof MoveCard move) {
            key.move(move);
        } else if (request instanceof OpenPr open) {
            key.commit(open.commit())
                    .add(open.draft())
                    .add(key.world.pr != null && ForgeActions.adopts(key.world, open));
        } else if (request instanceof MergeBase merge) {
            key.commit(merge.commit());
        } else if (request instanceof Merge merge) {
            key.commit(merge.commit()).timer(Optional.of(merge.until()));
        }
    }

    @Override
    public String describe(Effect effect) {
        return effect.summary();
    }
}
