package dev.sluice.simulators.model;

import dev.sluice.simulators.Response;
import java.util.Map;

/** What the model does in one turn. */
public sealed interface Reply {
    /** Runs a command with whichever tool the program has for that. */
    record Shell(String command) implements Reply {}

    /** Calls a tool. One of Codex's that is in a namespace is written {@code namespace.name}. */
    record Tool(String name, Map<String, ?> input) implements Reply {}

    /** Ends its turn with plain text. */
    record Say(String text) implements Reply {}

    /** Answers in the requested form. A member that isn't given gets the first value that the schema allows. */
    record Answer(Map<String, ?> members) implements Reply {}

    /** The API turns the request down. */
    record Refuse(Response response) implements Reply {}

    /** The API never replies. */
    record Hang() implements Reply {}

    static Reply shell(String command) {
        return new Shell(command);
    }

    static Reply tool(String name, Map<String, ?> input) {
        return new Tool(name, input);
    }

    /** An error in a form that all the APIs use. */
    static Reply error(int status, String type, String message) {
        return new Refuse(Response.json(
                status, Map.of("type", "error", "error", Map.of("type", type, "code", type, "message", message))));
    }
}
