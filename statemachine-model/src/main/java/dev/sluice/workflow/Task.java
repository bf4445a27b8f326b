package dev.sluice.workflow;

import dev.sluice.port.Lens;
import dev.sluice.port.Stage;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a workflow asks an agent for: a built-in stage, a stage of its own, or one of the project's further reviews.
 *
 * @param name what logs, commits and the configuration call the task
 * @param like the stage whose access, verdicts, answer schema and agent settings the task has
 * @param prompt the agent's instructions, as a Mustache template. Empty for a built-in stage and for a lens.
 */
public record Task(String name, Stage like, String prompt) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,29}");

    public Task {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name
                    + "' can't be a name: use at most 30 lower-case letters, digits and hyphens, with a letter first");
        }
        if (!(name.equals(like.key()) && prompt.isEmpty())) {
            checkOwn(name, like, prompt);
        }
    }

    /** A stage of the workflow's own. It can't be like {@link Stage#WATCH}, whose verdict rests on a command. */
    public static Task like(Stage stage, String name, String prompt) {
        if (prompt.isBlank()) {
            throw new IllegalArgumentException("task '" + name + "' needs a prompt");
        }
        return new Task(name, stage, prompt);
    }

    /** The built-in stage itself. */
    public static Task of(Stage stage) {
        return new Task(stage.key(), stage, "");
    }

    /** A review from the project's {@code review.lenses}, whose template says what it looks for. */
    public static Task lens(String name) {
        Task lens = new Task(name, Stage.REVIEW, "");
        if (lens.builtIn()) {
            throw taken(name, "stage");
        }
        return lens;
    }

    /** Whether this is the stage that it is like, rather than a workflow's own task or a lens. */
    public boolean builtIn() {
        return name.equals(like.key());
    }

    /** Whether the instructions are those of the project's lens of this name. */
    public boolean fromLens() {
        return prompt.isEmpty() && !builtIn();
    }

    private static void checkOwn(String name, Stage like, String prompt) {
        if (Stream.of(Stage.values()).anyMatch(stage -> stage.key().equals(name))) {
            throw taken(name, "stage");
        }
        if (like == Stage.WATCH) {
            throw new IllegalArgumentException(
                    "task '" + name + "' can't be like WATCH, whose verdict rests on the verify command");
        }
        boolean lens = like == Stage.REVIEW && prompt.isEmpty();
        if (!lens && prompt.isBlank()) {
            throw new IllegalArgumentException("task '" + name + "' needs a prompt");
        }
        if (lens && Stream.of(Lens.values()).anyMatch(own -> own.name().equals(name.toUpperCase(Locale.ROOT)))) {
            throw taken(name, "lens");
        }
    }

    private static IllegalArgumentException taken(String name, String kind) {
        return new IllegalArgumentException("'" + name + "' is the name of a built-in " + kind + ": choose another");
    }
}
