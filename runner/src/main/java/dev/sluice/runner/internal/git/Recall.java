package dev.sluice.runner.internal.git;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Git's latest answers about objects named by id. Those never change, and starting git is most of a job's overhead. */
final class Recall {
    private static final int LARGEST_ANSWER = 32 * 1024;

    private record Question(String input, List<String> arguments) {}

    private final Git git;
    private final Map<Question, GitResult> answers;

    Recall(Git git, int mostAnswers) {
        this.git = git;
        this.answers = Collections.synchronizedMap(new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Question, GitResult> eldest) {
                return size() > mostAnswers;
            }
        });
    }

    boolean isAncestor(String ancestor, String commit) {
        return ancestor.equals(commit)
                || ask("merge-base", "--is-ancestor", ancestor, commit).answer();
    }

    /** The newest commits of {@code line} that any of the others holds. Merges can make them several. */
    List<String> mergeBases(String line, List<String> others) {
        GitResult result = ask("merge-base", "--all", line, others);
        return result.answer() ? result.lines() : List.of();
    }

    GitResult ask(Object... arguments) {
        return feed("", arguments);
    }

    /** A failure isn't kept, since the object that was missing may yet be fetched. */
    GitResult feed(String input, Object... arguments) {
        Question question = new Question(input, Git.words(arguments));
        GitResult result = answers.get(question);
        if (result == null) {
            result = git.feed(input, arguments);
            if (result.exit() <= 1 && result.error().isEmpty() && result.output().length <= LARGEST_ANSWER) {
                answers.put(question, result);
            }
        }
        return result;
    }
}
