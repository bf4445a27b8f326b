package dev.sluice.runner.internal.git;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Git's latest answers about objects named by id. Those never change, and starting git is most of a job's overhead. */
final class Recall {
    private static final int MOST_ANSWERS = 256;
    private static final int LARGEST_ANSWER = 32 * 1024;

    private record Question(String input, List<String> arguments) {}

    private final Git git;
    private final Map<Question, GitResult> answers = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Question, GitResult> eldest) {
            return size() > MOST_ANSWERS;
        }
    });

    Recall(Git git) {
        this.git = git;
    }

    GitResult ask(String... arguments) {
        return ask("", List.of(arguments));
    }

    /** A failure isn't kept, since the object that was missing may yet be fetched. */
    GitResult ask(String input, List<String> arguments) {
        Question question = new Question(input, List.copyOf(arguments));
        GitResult result = answers.get(question);
        if (result == null) {
            result = git.attempt(input.getBytes(StandardCharsets.UTF_8), arguments);
            if (result.exit() <= 1 && result.error().isEmpty() && result.output().length <= LARGEST_ANSWER) {
                answers.put(question, result);
            }
        }
        return result;
    }
}
