package dev.sluice.runner.internal.engine.act;

import dev.sluice.runner.internal.engine.state.Chats;
import dev.sluice.workflow.Effect.Alert;
import dev.sluice.workflow.Effect.Ask;
import dev.sluice.workflow.Event.Asked;
import java.util.List;
import java.util.Optional;

/** Carries out what a machine wants of a chat. */
final class ChatHandlers {
    private ChatHandlers() {}

    static void alert(Attempt attempt, Alert alert) {
        attempt.project.chats.get(attempt.entry.chat()).run(chat -> chat.send(alert.text()));
    }

    /** Replies are read from the first question that is asked while none is open. */
    static void ask(Attempt attempt, Ask ask) {
        if (!attempt.isWanted()) {
            return;
        }
        int chat = attempt.entry.chat();
        Chats chats = attempt.project.chats;
        chats.get(chat)
                .call(service ->
                        service.ask(attempt.entry.token(), Handlers.comment(service, ask.text(), ask.detail())))
                .ifPresent(question -> {
                    attempt.onLoop(state -> {
                        if (chats.cursor(chat).isEmpty()) {
                            chats.setCursor(chat, Optional.of(question), state.now());
                        }
                    });
                    attempt.tell(now -> new Asked(now, ask.escalation(), List.of(Chats.questionId(chat, question))));
                });
    }
}
