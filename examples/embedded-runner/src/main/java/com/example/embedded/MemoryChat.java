package com.example.embedded;

import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A channel whose messages are numbered from 1. People write to it too, so it locks. Yours would call your chat service. */
public final class MemoryChat implements Chat {
    public record Message(String id, String author, String text, Optional<String> answers) {}

    private final List<Message> messages = new ArrayList<>();
    private final Map<UUID, String> questions = new HashMap<>();
    private final Set<String> operators;

    public MemoryChat(Set<String> operators) {
        this.operators = Set.copyOf(operators);
    }

    @Override
    public void send(String text) {
        post("sluice", text, Optional.empty());
    }

    @Override
    public synchronized Optional<String> ask(UUID token, String text) {
        return Optional.of(questions.computeIfAbsent(token, first -> post("sluice", text, Optional.empty())));
    }

    @Override
    public synchronized Replies replies(String cursor) {
        List<Reply> replies = messages.stream()
                .skip(Long.parseLong(cursor))
                .filter(message -> message.answers().isPresent() && operators.contains(message.author()))
                .map(message -> new Reply(message.id(), message.answers().get(), message.author(), message.text()))
                .toList();
        return new Replies(replies, Optional.of(String.valueOf(messages.size())));
    }

    /** Returns the new message's id. */
    public synchronized String post(String author, String text, Optional<String> answers) {
        String id = String.valueOf(messages.size() + 1);
        messages.add(new Message(id, author, text, answers));
        return id;
    }

    public synchronized List<Message> messages() {
        return List.copyOf(messages);
    }
}
