package dev.sluice.runner.internal.engine.observe;

import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import dev.sluice.runner.internal.engine.decide.Decider;
import dev.sluice.runner.internal.engine.service.OffLoop;
import dev.sluice.runner.internal.engine.state.Chats;
import dev.sluice.runner.internal.engine.state.EngineState;
import dev.sluice.runner.internal.engine.state.ProjectState;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.runner.internal.store.Rows.OutboxEntry;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Event.Replied;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one chat's replies at each poll, while a question is open there. */
public final class ChatWatcher {
    private final ProjectState project;
    private final int chat;
    private final EngineState state;
    private final Decider decider;
    private final RepeatedRead<Chat> reads;
    private final PollTimer timer;

    private ChatWatcher(ProjectState project, int chat, EngineState state, OffLoop offLoop, Decider decider) {
        this.project = project;
        this.chat = chat;
        this.state = state;
        this.decider = decider;
        this.reads = new RepeatedRead<>(project.chats.get(chat), state, offLoop);
        this.timer = new PollTimer(state.settings.poll());
    }

    public static List<ChatWatcher> all(ProjectState project, EngineState state, OffLoop offLoop, Decider decider) {
        return project.chats.numbers().stream()
                .map(chat -> new ChatWatcher(project, chat, state, offLoop, decider))
                .toList();
    }

    void beginSweep() {
        timer.ask();
        reads.retryNow();
    }

    public boolean isReading() {
        return reads.isUnderWay();
    }

    Stream<String> outages() {
        return reads.outage().stream();
    }

    void launch() {
        Optional<String> cursor = project.chats.cursor(chat);
        if (cursor.isEmpty() || !timer.isDue(state.now()) || !reads.canStart() || isAsking()) {
            return;
        }
        timer.done(state.now());
        if (project.tickets().stream()
                .noneMatch(ticket -> questions(ticket).anyMatch(id -> id.startsWith(Chats.questionId(chat, ""))))) {
            reads.clearFailure();
            project.chats.setCursor(chat, Optional.empty(), state.now());
            return;
        }
        reads.start(service -> service.replies(cursor.get()), this::take, timer::ask);
    }

    /** Whether a question is being posted. Replies aren't read meanwhile: one to it would be passed over for good. */
    private boolean isAsking() {
        return state.outbox.toChat(project.name(), chat).stream()
                .map(OutboxEntry::effect)
                .anyMatch(Ask.class::isInstance);
    }

    private void take(Replies replies) {
        for (Reply reply : replies.replies()) {
            String question = Chats.questionId(chat, reply.question());
            Reply named = new Reply(reply.id(), question, reply.author(), reply.text());
            project.tickets().stream()
                    .filter(ticket -> questions(ticket).anyMatch(question::equals))
                    .findFirst()
                    .ifPresent(ticket -> decider.decide(ticket, new Replied(state.now(), named)));
        }
        if (replies.cursor().isPresent()) {
            project.chats.setCursor(chat, replies.cursor(), state.now());
        }
    }

    private static Stream<String> questions(Ticket ticket) {
        return ticket.facts().escalation().stream().flatMap(open -> open.questions().stream());
    }
}
