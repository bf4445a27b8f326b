package dev.sluice.verify.internal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Row;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Stage;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.AddLabel;
import dev.sluice.workflow.Effect.ApproveCommit;
import dev.sluice.workflow.Effect.ArchiveCard;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Effect.AskOnCard;
import dev.sluice.workflow.Effect.CloseIssue;
import dev.sluice.workflow.Effect.ConfirmCard;
import dev.sluice.workflow.Effect.ConfirmPr;
import dev.sluice.workflow.Effect.Dequeue;
import dev.sluice.workflow.Effect.Inspect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.Preflight;
import dev.sluice.workflow.Effect.ReadBase;
import dev.sluice.workflow.Effect.RemoveLabel;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Effect.StopJob;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Hands a row's effects to the world, and withdraws the requests that the machine no longer wants. */
final class Handover<S extends Enum<S>, F extends TicketFacts<F>> {
    /** Comments, links, alerts and the like have no answer and change nothing that a machine reads. */
    static final List<Class<?>> REQUESTS = List.of(
            MoveCard.class,
            ConfirmCard.class,
            CloseIssue.class,
            ArchiveCard.class,
            OpenPr.class,
            ConfirmPr.class,
            ApproveCommit.class,
            MergeBase.class,
            Preflight.class,
            Inspect.class,
            Merge.class,
            RerunChecks.class,
            ReadBase.class,
            Dequeue.class);

    private final Model<S, F> model;
    private final Workflow<S, F> workflow;
    private final Set<Trouble> troubles;
    private final Set<String> restarts;

    Handover(Model<S, F> model, Set<Trouble> troubles) {
        this.model = model;
        this.workflow = model.workflow();
        this.troubles = troubles;
        this.restarts = workflow.machine().rows().stream()
                .map(Row::name)
                .filter(row -> Restarts.includes(workflow, row))
                .collect(Collectors.toSet());
    }

    World react(World before, Decision.Taken<S, F, Effect> taken) {
        return before.with(world -> {
            Predicate<Effect> wanted = effect -> world.isWanted(effect, workflow, taken.to(), taken.facts());
            if (!Collections.disjoint(restarts, taken.rows())) {
                world.budgetSpent = false;
                world.barredResults = 0;
            }
            world.boardQueue = stillQueued(world.boardQueue, wanted);
            world.forgeQueue = stillQueued(world.forgeQueue, wanted);
            if (!taken.asked().isEmpty()) {
                Map<Effect, Long> askings = new HashMap<>(world.askings);
                askings.keySet()
                        .removeIf(effect -> !world.boardQueue.contains(effect) && !world.forgeQueue.contains(effect));
                taken.asked().forEach(asked -> askings.put(asked.effect(), asked.number()));
                world.askings = askings;
            }
            taken.effects().forEach(effect -> accept(world, effect, wanted));
            if (world.question != null && !wanted.test(world.question)) {
                world.question = null;
            }
        });
    }

    /** The oldest request may be under way already, and then it is too late to withdraw it. */
    private List<Effect> stillQueued(List<Effect> queue, Predicate<Effect> wanted) {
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
            if (wanted.test(request) || (i == 0 && writes && troubles.contains(Trouble.RACES))) {
                kept.add(request);
            }
        }
        return kept;
    }

    private void accept(World world, Effect effect, Predicate<Effect> wanted) {
        if (effect instanceof StartJob start) {
            start(world, start.order());
        } else if (effect instanceof StopJob stop) {
            if (world.job != null && world.job.number() == stop.job()) {
                world.stopped = world.job.stage() == Stage.WATCH ? null : world.job;
                world.job = null;
            }
        } else if (REQUESTS.contains(effect.getClass()) && wanted.test(effect)) {
            if (effect.destination() == Effect.Destination.BOARD) {
                world.boardQueue = enqueue(world.boardQueue, effect);
            } else {
                world.forgeQueue = enqueue(world.forgeQueue, effect);
            }
        } else if (effect instanceof Ask ask && troubles.contains(Trouble.ORDERS)) {
            world.question = ask;
        } else if (effect instanceof AskOnCard ask) {
            world.report = ask;
        } else if (effect instanceof AddLabel add) {
            label(world, add.label(), List.of(add.label()));
        } else if (effect instanceof RemoveLabel remove) {
            label(world, remove.label(), List.of());
        }
    }

    private void start(World world, JobOrder order) {
        world.job = order;
        world.unkept &= order.stage() == Stage.WATCH;
        if (model.beginsRun(order)) {
            world.prInRun = false;
            world.deployHealthy = false;
            world.review = Review.NONE;
        }
        if (order.opensRun() && world.prIs(PullRequest.State.MERGED)) {
            world.tip = World.BASE;
            world.footing = world.footing.caughtUp();
            world.unpushed = false;
            world.barred = null;
            world.barredResults = 0;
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
}
