package dev.sluice.runner.simulation;

import static dev.sluice.runner.simulation.Property.*;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.lifecycle.LifecycleFacts;
import dev.sluice.lifecycle.Step;
import dev.sluice.port.Comment;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.store.Queries;
import dev.sluice.runner.internal.store.Rows.JournalRow;
import dev.sluice.runner.internal.store.Rows.TicketRow;
import dev.sluice.runner.simulation.Item.Presence;
import dev.sluice.workflow.CardSync;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Commenter;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Escalation;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the database with the truth, once everything has come to rest. */
final class Audit {
    private final Scene scene;
    private final Queries stored;

    private Audit(Scene scene, Queries stored) {
        this.scene = scene;
        this.stored = stored;
    }

    static void run(Scene scene, Database database) {
        Queries.on(database, stored -> {
            Audit audit = new Audit(scene, stored);
            scene.items().forEach(audit::check);
            audit.checkNothingIsLeft();
            return true;
        });
    }

    private void checkNothingIsLeft() {
        stored.outbox()
                .forEach(entry -> scene.require(false, COMES_TO_REST, "host", "the outbox still holds " + entry));
        scene.require(stored.liveJobs().isEmpty(), COMES_TO_REST, "host", "jobs are still booked as running");
        scene.require(stored.orders().isEmpty(), COMES_TO_REST, "host", "orders were never taken");
    }

    private void check(Item item) {
        Optional<TicketRow> row = stored.ticket(item.team.name, item.key);
        if (row.isEmpty()) {
            require(
                    item,
                    !isOnTheBoard(item) || item.column() == Column.DONE || isAPersons(item),
                    NOTHING_LOST,
                    "its card never became a ticket");
            return;
        }
        List<JournalRow> journal = stored.journal(row.get().id());
        TicketFacts<?> facts = replay(item, item.team.workflow, row.get(), journal);
        require(
                item,
                item.jobs.values().stream().allMatch(job -> job.result != null),
                NO_JOB_REPEATED_OR_ORPHANED,
                "a job was neither collected nor stopped");
        checkRest(item, row.get().state(), facts);
        checkBoard(item, row.get().state(), facts);
        checkMessages(item, journal, facts);
    }

    private <S extends Enum<S>, F extends TicketFacts<F>> F replay(
            Item item, Workflow<S, F> workflow, TicketRow row, List<JournalRow> journal) {
        S state = workflow.machine().initial();
        F facts = workflow.initialFacts();
        Deque<Decision.Taken<S, F, Effect>> hops = new ArrayDeque<>();
        for (JournalRow entry : journal) {
            if (hops.isEmpty()) {
                hops.addAll(decideAgain(workflow, state, facts, entry));
            }
            Decision.Taken<S, F, Effect> hop = hops.poll();
            if (hop != null
                    && hop.row().equals(entry.row())
                    && hop.effects().stream().map(Effect::summary).toList().equals(entry.effects())) {
                state = hop.to();
                facts = hop.facts();
            } else {
                require(item, false, JOURNAL_REPLAYS, "the machine decides otherwise than " + entry);
            }
        }
        require(item, hops.isEmpty(), JOURNAL_REPLAYS, "its journal ends in the middle of a decision");
        F kept = Json.read(row.facts(), workflow.factsType());
        require(
                item,
                state.name().equalsIgnoreCase(row.state()) && facts.equals(kept),
                JOURNAL_REPLAYS,
                "its journal ends elsewhere than its row");
        return kept;
    }

    /** The journal has an entry for each row that changed something. A pulse stands for a timer, or for no event. */
    private static <S extends Enum<S>, F extends TicketFacts<F>> List<Decision.Taken<S, F, Effect>> decideAgain(
            Workflow<S, F> workflow, S state, F facts, JournalRow entry) {
        Machine<S, F, Event, Effect> machine = workflow.machine();
        Instant at = entry.event().at();
        Stream<Decision<S, F, Effect>> candidates = entry.event() instanceof Event.Pulse
                ? Stream.concat(
                        workflow.dueTimer(facts, at).stream().map(timer -> machine.fire(state, facts, timer, at)),
                        Stream.of(machine.settle(state, facts, at)))
                : Stream.of(machine.step(state, facts, entry.event()));
        return candidates
                .flatMap(decision ->
                        decision instanceof Decision.Taken<S, F, Effect> taken ? Stream.of(taken) : Stream.empty())
                .map(taken -> changes(facts, taken))
                .filter(hops -> !hops.isEmpty() && hops.get(0).row().equals(entry.row()))
                .findFirst()
                .orElse(List.of());
    }

    private static <S, F> List<Decision.Taken<S, F, Effect>> changes(F facts, Decision.Taken<S, F, Effect> decision) {
        List<Decision.Taken<S, F, Effect>> changes = new ArrayList<>();
        F before = facts;
        for (Decision.Taken<S, F, Effect> hop : decision.hops()) {
            if (!hop.effects().isEmpty()
                    || !hop.to().equals(hop.from())
                    || !hop.facts().equals(before)) {
                changes.add(hop);
            }
            before = hop.facts();
        }
        return changes;
    }

    /** It may rest only where a person, another ticket or a red base holds it. */
    private void checkRest(Item item, String state, TicketFacts<?> facts) {
        boolean blocked = item.blockers.stream().anyMatch(blocker -> !blocker.referee.isOutOfTheWay());
        boolean holdsSlot = facts instanceof LifecycleFacts lifecycle && lifecycle.holdsSlot();
        boolean waitsForBase = checkWaitForBase(item, state, holdsSlot);
        boolean mayRest = switch (state) {
            case "paused", "failed", "merged", "done", "needs_human", "abandoned" -> true;
            case "pr_open" -> item.openPull().isPresent();
            case "pending" -> blocked || item.column() == Column.UNMAPPED;
            case "ready", "planning", "developing", "reworking", "refuting", "learning" -> blocked && !holdsSlot;
            case "reviewing" -> !item.team.isPipeline() && blocked && !holdsSlot;
            case "checking" -> waitsForBase;
            case "merge_ready" ->
                waitsForBase
                        || item.openPull().filter(pull -> pull.awaitsApproval).isPresent()
                        || aDeployHasFailed(item.team);
            default -> false;
        };
        boolean crowdedOut = Set.of("pending", "ready").contains(state)
                && scene.items().anyMatch(other -> other.referee.blame.failsWithTheBase());
        require(item, mayRest || !crowdedOut, A_RED_BASE_HOLDS_NO_SLOT, "it can't start while others wait for a base");
        require(item, mayRest, COMES_TO_REST, "it is stuck in " + state + " with " + facts);
    }

    private boolean checkWaitForBase(Item item, String state, boolean holdsSlot) {
        boolean waits = Set.of("checking", "merge_ready", "pr_open").contains(state)
                && item.referee.blame.failsWithTheBase()
                && item.referee.tends(item.remote);
        // The pipeline leaves to a person a conflict, once its reworks are used, and a push that was refused.
        boolean leftToAPerson = item.team.isPipeline() && item.referee.blame.wasRefusedTheBase();
        if (waits && item.remote.base >= item.conflictsFrom && !leftToAPerson) {
            require(item, item.team.base.isRed(), RECOVERS_WITH_THE_BASE, "it still waits, and the base is green");
            require(item, !holdsSlot, A_RED_BASE_HOLDS_NO_SLOT, "it holds a slot while it waits for the base");
            require(item, item.team.base.wasEverReported(), ONE_ALERT_FOR_A_RED_BASE, "it waits, and nobody was told");
        }
        return waits;
    }

    private boolean aDeployHasFailed(Team team) {
        return team.policy.waitForDeploy()
                && team.items.stream()
                        .anyMatch(other -> other.referee.state().equals("needs_human")
                                && other.pulls.stream().anyMatch(pull -> pull.mergedAt != null));
    }

    private void checkBoard(Item item, String state, TicketFacts<?> facts) {
        CardSync card = facts.card();
        require(
                item,
                card.gone().isPresent() == (item.presence() != Presence.PRESENT),
                BOARD_AGREES,
                "its card is " + item.presence() + ", but Sluice has " + card);
        if (isOnTheBoard(item)) {
            require(
                    item,
                    card.column() == item.column(),
                    BOARD_AGREES,
                    "its card is in " + item.column() + ", but Sluice has " + card);
            require(
                    item,
                    card.stuck()
                            || columnsFor(item.team, state).contains(item.column())
                            || (state.equals("abandoned") && isAPersons(item)),
                    BOARD_AGREES,
                    "it is " + state + ", and its card is in " + item.column());
        }
        facts.pullRequest()
                .ifPresent(known -> require(
                        item,
                        item.pulls.stream()
                                .anyMatch(pull -> pull.number == known.number() && pull.state == known.state()),
                        BOARD_AGREES,
                        "its pull request is no longer " + known.state()));
    }

    private static List<Column> columnsFor(Team team, String state) {
        return switch (state) {
            case "pending" -> List.of(Column.TODO, Column.IN_PROGRESS, Column.IN_REVIEW, Column.DONE);
            case "paused" -> List.of(Column.BACKLOG, Column.DONE);
            case "failed" -> List.of(Column.BACKLOG);
            case "pr_open" -> List.of(Column.IN_REVIEW);
            case "merged" -> team.policy.obeyHumanMoves() ? List.of(Column.DONE, Column.BACKLOG) : List.of(Column.DONE);
            case "abandoned" -> List.of(Column.DONE);
            case "running" -> List.of(Column.IN_PROGRESS);
            default -> List.of(Step.valueOf(state.toUpperCase(Locale.ROOT)).column());
        };
    }

    private void checkMessages(Item item, List<JournalRow> journal, TicketFacts<?> facts) {
        compare(
                item,
                journal,
                "comment on the card",
                comments(item, text -> !isQuestion(text) && !isExplanation(text)),
                !item.wasOffTheBoard);
        compare(item, journal, "ask on the card", comments(item, Audit::isQuestion), !item.wasOffTheBoard);
        item.talk.peoples().forEach(comment -> checkOrder(item, journal, comment));
        compare(item, journal, "file a follow-up", item.followUps, !item.wasOffTheBoard);
        compare(item, journal, "comment on the pull request", item.prComments.keySet(), true);
        long escalations = journal.stream()
                // A person may also take the card out of Needs Human, to a column where it can't stay.
                .filter(entry -> entry.to().equals("needs_human")
                        && (!entry.from().equals("needs_human") || entry.row().equals("no owner")))
                .count();
        require(item, item.questions.size() <= escalations, NOTHING_DOUBLED, "an escalation was asked twice");
        List<String> open = facts.escalation().map(Escalation::questions).orElse(List.of());
        require(
                item,
                open.size() == (item.referee.state().equals("needs_human") ? 1 : 0),
                NOTHING_LOST,
                "its open questions are " + open);
    }

    private void checkOrder(Item item, List<JournalRow> journal, Comment order) {
        long decided = journal.stream()
                .filter(entry -> entry.event() instanceof Event.Commanded commanded
                        && commanded.by().map(Commenter::name).equals(Optional.of(order.author())))
                .count();
        long answers = item.talk
                .own()
                .filter(own -> own.thread().equals(Optional.of(order.id())))
                .count();
        int due = order.source() == Comment.Source.TEAMMATE ? 1 : 0;
        String counts = order.id() + " was decided " + decided + " times, and acknowledged " + answers;
        require(item, decided <= due && answers <= due, NOTHING_DOUBLED, counts);
        require(item, answers == due || item.wasOffTheBoard, NOTHING_LOST, counts);
    }

    /** Sluice's comments, less its acknowledgements. */
    private static Set<UUID> comments(Item item, Predicate<String> which) {
        return item.talk
                .own()
                .filter(own -> own.thread().isEmpty() && which.test(own.text()))
                .map(own -> own.postedAs().orElseThrow())
                .collect(Collectors.toSet());
    }

    private static boolean isQuestion(String text) {
        return text.contains("To answer, comment here");
    }

    /** These are made once, however often they are decided. */
    private static boolean isExplanation(String text) {
        return text.matches("(?s)Sluice put this card back.*|Pull request \\d+ (waits for|needs a new).*");
    }

    private void compare(Item item, List<JournalRow> journal, String effect, Set<UUID> delivered, boolean allDue) {
        long decided = journal.stream()
                .flatMap(entry -> entry.effects().stream())
                .filter(effect::equals)
                .count();
        String counts = effect + ": decided " + decided + " times, done " + delivered.size();
        require(item, delivered.size() <= decided, NOTHING_DOUBLED, counts);
        require(item, delivered.size() >= decided || !allDue, NOTHING_LOST, counts);
    }

    /** The lifecycle leaves a card that it never worked on where a person works on it. */
    private static boolean isAPersons(Item item) {
        return !item.team.isPipeline()
                && !item.referee.wasDispatched()
                && !Set.of(Column.READY, Column.NEEDS_HUMAN).contains(item.column());
    }

    private static boolean isOnTheBoard(Item item) {
        return item.presence() == Presence.PRESENT && item.column() != Column.UNMAPPED;
    }

    private void require(Item item, boolean holds, Property property, String otherwise) {
        scene.require(holds, property, item.key, otherwise);
    }
}
