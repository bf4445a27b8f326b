package dev.sluice.runner.simulation;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Comment;
import dev.sluice.port.PullRequest.State;
import dev.sluice.runner.internal.store.Inbox;
import dev.sluice.runner.simulation.Item.Presence;
import dev.sluice.workflow.Column;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.internal.CommentOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Everything that people do to tickets, for better and for worse. */
final class People {
    /** By state, about how many seconds it lasts. */
    private static final Map<String, Integer> LAST_STEPS =
            Map.of("updating", 60, "gating", 0, "merging", 0, "enqueued", 60);

    private final Scene scene;
    private final Host host;
    private final Dice dice;
    private int reviews;

    People(Scene scene, Host host) {
        this.scene = scene;
        this.host = host;
        this.dice = scene.dice;
    }

    /** Does anything at all, mostly to a ticket that Sluice is busy with. */
    void meddle(Item busy) {
        meddleWith(dice.chance(0.6) ? busy : dice.pick(dice.pick(scene.teams).items));
    }

    /** The last steps before a merge are too short for chance alone to bring a person there. */
    void notice(Item item) {
        int seconds = LAST_STEPS.getOrDefault(item.referee.state(), -1);
        if (seconds >= 0 && dice.chance(seconds == 0 && !item.team.hasGate ? 0.1 : 0.4)) {
            scene.time.after(dice.seconds(0, seconds), () -> {
                switch (dice.between(1, item.referee.state().equals("enqueued") ? 10 : 6)) {
                    case 1, 2 -> edit(item);
                    case 3, 4, 5 -> meddleWithCode(item);
                    case 6 -> meddleWith(item);
                    default -> order(item, Command.STOP);
                }
                host.deliverWebhook(item);
            });
        }
    }

    /** Sometimes retries a ticket that waits for a red base. */
    void losePatience(Item item) {
        if (item.referee.blame.failsWithTheBase() && dice.chance(0.3)) {
            order(item, Command.RETRY);
        }
    }

    private void meddleWith(Item item) {
        switch (dice.between(1, 12)) {
            case 1, 2, 3 -> put(item, dice.pick(item.team.columns()), Presence.PRESENT);
            case 4 ->
                put(item, item.column(), dice.chance(0.5) ? Presence.PRESENT : dice.pick(List.of(Presence.values())));
            case 5 -> order(item, dice.pick(List.of(Command.values())));
            case 6 -> replyInChat(item);
            case 7 -> pauseAWhile();
            case 8 -> help(item);
            default -> meddleWithCode(item);
        }
        if (dice.chance(0.5)) {
            host.deliverWebhook(item);
        }
    }

    /** Changes a card's text, mostly that of the ticket that Sluice is busy with. */
    void edit(Item busy) {
        Item item = dice.chance(0.7) ? busy : dice.pick(dice.pick(scene.teams).items);
        if (item.presence() == Presence.DELETED) {
            return;
        }
        int kind = dice.between(1, 4);
        Text text = switch (kind) {
            case 1 -> item.text().tick();
            case 2 -> item.text().editedByStranger(scene.time.stamp());
            default -> item.text().editedByTeammate();
        };
        scene.note(item.key, "person: edit to " + text);
        if (kind == 2) {
            item.referee.edits.strangerWrites(text.revision());
        }
        if (kind != 1) {
            item.referee.personEdits();
        }
        item.team.board.edit(item, text);
        if (dice.chance(0.5)) {
            host.deliverWebhook(item);
        }
    }

    /** Does what the ticket waits for, if it waits for a person. */
    void help(Item item) {
        String state = item.referee.state();
        Optional<Pull> open = item.openPull();
        if (item.referee.isFinished()) {
            return;
        }
        open.filter(pull -> pull.head.hangs)
                .ifPresent(pull -> change(pull, "restart the checks of", () -> item.team.ci.run(item, pull.head)));
        if (state.equals("pr_open") && open.isPresent()) {
            merge(open.get());
        } else if (open.filter(pull -> pull.awaitsApproval || !pull.changeRequests.isEmpty())
                .isPresent()) {
            approve(open.get());
        } else if (item.local != null
                && item.local.bar != null
                && Set.of("failed", "needs_human").contains(state)
                && dice.chance(0.7)) {
            order(item, Command.APPROVE);
        } else if (state.equals("needs_human") && dice.chance(0.7)) {
            answer(item);
        } else if (Set.of("", "paused", "failed", "abandoned", "needs_human").contains(state)
                || item.column() == Column.UNMAPPED) {
            requeue(item);
        }
    }

    /** A card that is already there is moved out and back, as after a move that the board refused. */
    private void requeue(Item item) {
        Column start = item.team.workflow.startColumn();
        boolean looksQueued = item.column() == start
                && item.presence() == Presence.PRESENT
                && !item.referee.state().isEmpty();
        put(item, looksQueued ? Column.UNMAPPED : start, Presence.PRESENT);
    }

    private void answer(Item item) {
        switch (dice.between(1, 3)) {
            case 1 -> replyInChat(item);
            case 2 -> order(item, Command.REPLY);
            default -> order(item, Command.RETRY);
        }
    }

    private void put(Item item, Column column, Presence presence) {
        if (item.presence() != Presence.DELETED) {
            scene.note(item.key, "person: " + column + ", " + presence);
            item.referee.personMoves(column);
            item.team.board.put(item, column, presence);
        }
    }

    private void order(Item item, Command command) {
        host.ticketId(item).ifPresent(ticket -> {
            act(item, "order " + command);
            if (dice.chance(0.5)) {
                Inbox.order(host.outside, ticket, command, "please");
                host.wake();
            } else {
                comment(item, command);
            }
        });
    }

    private void comment(Item item, Command command) {
        String text = "/sluice " + command + (CommentOrder.takesWords(command) ? " please" : "");
        if (dice.chance(0.3)) {
            item.talk.say(scene.time.stamp(), Comment.Source.STRANGER, text, false);
        }
        item.talk.say(scene.time.stamp(), Comment.Source.TEAMMATE, text, dice.chance(0.9));
    }

    /** Sometimes to a question that is long closed. */
    private void replyInChat(Item item) {
        List<String> questions = List.copyOf(item.questions.values());
        if (!questions.isEmpty()) {
            act(item, "reply");
            item.team.chat.reply(dice.chance(0.8) ? questions.get(questions.size() - 1) : dice.pick(questions));
        }
    }

    private void pauseAWhile() {
        if (dice.chance(0.3)) {
            scene.note("host", "is paused");
            Inbox.pause(host.outside, scene.time.instant());
            scene.time.after(dice.seconds(1, 300), () -> Inbox.resume(host.outside));
        }
    }

    private void meddleWithCode(Item item) {
        if (item.pulls.isEmpty()) {
            return;
        }
        Pull pull = dice.pick(item.pulls);
        if (pull.isOpen()) {
            meddleWith(pull);
        } else if (pull.state == State.CLOSED && item.openPull().isEmpty() && item.remote != null) {
            change(pull, "reopen", () -> pull.state = State.OPEN);
        }
    }

    private void meddleWith(Pull pull) {
        Item item = pull.item;
        SimulatedRepository repository = item.team.repository;
        if (pull.isQueued() && dice.chance(0.25)) {
            change(pull, "take the labels off", pull.labels::clear);
            return;
        }
        if (pull.isQueued() && dice.chance(0.6)) {
            change(pull, "dequeue", () -> {
                if (dice.chance(0.5)) {
                    item.team.queue.remove(pull, "a person took it out");
                } else {
                    // The forge gives no reason.
                    pull.queueEntry = 0;
                }
            });
            return;
        }
        switch (dice.between(1, 8)) {
            case 1, 2 ->
                change(
                        pull,
                        "push",
                        () -> repository.push(item, repository.add(Commit.Kind.PUSHED, item.remote.base, item.remote)));
            case 3 ->
                change(pull, "close", () -> {
                    pull.state = State.CLOSED;
                    item.team.queue.remove(pull, "it was closed");
                });
            case 4 -> merge(pull);
            case 5 ->
                change(pull, "request changes", () -> {
                    pull.changeRequests.clear();
                    pull.changeRequests.add(new ChangeRequest("review " + ++reviews, "reviewer", "rename it"));
                });
            case 6 ->
                change(pull, "make the base conflict with", () -> {
                    item.conflictsFrom = item.team.base.tip() + 1;
                    item.team.base.advance();
                });
            case 7 -> change(pull, "take the labels off", pull.labels::clear);
            default -> approve(pull);
        }
    }

    private void approve(Pull pull) {
        change(pull, "approve", () -> {
            pull.awaitsApproval = false;
            pull.changeRequests.clear();
        });
    }

    private void merge(Pull pull) {
        change(pull, "merge", () -> pull.item.team.forge.squash(pull));
    }

    private void change(Pull pull, String what, Runnable change) {
        act(pull.item, what + " PR " + pull.number);
        change.run();
        pull.publish(scene.time);
    }

    private void act(Item item, String what) {
        scene.note(item.key, "person: " + what);
        item.referee.personActs();
    }
}
