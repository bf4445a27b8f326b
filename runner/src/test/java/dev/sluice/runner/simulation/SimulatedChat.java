package dev.sluice.runner.simulation;

import dev.sluice.port.Chat;
import dev.sluice.port.Replies;
import dev.sluice.port.Reply;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/** A chat that recognises a repeated question by its token. Ids are places in its one list of messages. */
final class SimulatedChat implements Chat {
    private static final Pattern KEY = Pattern.compile("[PL]-\\d");

    private final Team team;
    private final Wire wire;
    private final NavigableMap<Integer, Reply> replies = new TreeMap<>();
    private int messages;

    SimulatedChat(Scene scene, Team team) {
        this.team = team;
        this.wire = new Wire(scene);
    }

    void reply(String question) {
        messages++;
        replies.put(messages, new Reply(String.valueOf(messages), question, "operator", "try again"));
    }

    @Override
    public void send(String text) {
        wire.write(team.name, "say " + text, () -> ++messages);
    }

    @Override
    public Optional<String> ask(UUID token, String text) {
        Item item =
                team.item(KEY.matcher(text).results().findFirst().orElseThrow().group());
        return Optional.of(wire.write(
                item.key, "ask", () -> item.questions.computeIfAbsent(token, any -> String.valueOf(++messages))));
    }

    @Override
    public Replies replies(String cursor) {
        return wire.read(() -> new Replies(
                List.copyOf(replies.tailMap(Integer.parseInt(cursor), false).values()),
                Optional.of(String.valueOf(messages))));
    }
}
