package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.git.BaseFiles;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the text with which the repository wants a pull request's description to start. */
public final class PullRequestTemplate {
    /** In the order in which GitHub prefers them. */
    private static final List<Pattern> PLACES = Stream.of("\\.github/", "", "docs/")
            .map(folder -> Pattern.compile(folder + "pull_request_template(\\.md|\\.txt)?", Pattern.CASE_INSENSITIVE))
            .toList();

    private PullRequestTemplate() {}

    public static Optional<String> find(BaseFiles base) {
        List<String> paths = base.paths();
        return PLACES.stream()
                .flatMap(place -> paths.stream().filter(place.asMatchPredicate()))
                .flatMap(path -> base.text(path).stream())
                .filter(text -> !text.isBlank())
                .findFirst();
    }
}
