package dev.sluice.runner.internal.agent;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.internal.Titles;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the form that the repository wants a pull request's description to have. */
public final class PullRequestTemplate {
    private static final Logger LOG = LoggerFactory.getLogger(PullRequestTemplate.class);

    /** Leaves most of the 65,536 that GitHub allows a description for what is filled in. */
    private static final int MOST_CHARACTERS = 20_000;

    /** In the order in which GitHub prefers them. */
    private static final List<String> PLACES = Stream.of("\\.github/", "", "docs/")
            .map(folder -> folder + "pull_request_template")
            .toList();

    private static final String ENDING = "(\\.md|\\.markdown|\\.txt)?";

    private PullRequestTemplate() {}

    /** The template for a job's prompt. What a rework or a mending says isn't a whole description, so they get none. */
    public static String shownTo(JobOrder order, BaseFiles base) {
        return order.stage().access() != Stage.Access.EDIT || order.sentBack() || order.amends()
                ? ""
                : find(base, order.brief().title()).orElse("");
    }

    /** The repository's one template, or the one in its folder of several that is meant for this title. */
    public static Optional<String> find(BaseFiles base, String title) {
        List<String> paths = base.paths();
        Stream<String> single = PLACES.stream().flatMap(place -> matching(paths, place + ENDING).stream());
        Stream<String> chosen = PLACES.stream().flatMap(place -> choose(paths, place + "/", title));
        return Stream.concat(single, chosen)
                .flatMap(path -> base.text(path).filter(text -> isUsable(path, text)).stream())
                .findFirst();
    }

    /** GitHub leaves this choice to the author, and a wrong guess would be worse than none. */
    private static Stream<String> choose(List<String> paths, String folder, String title) {
        List<String> all = matching(paths, folder + "[^/.]+" + ENDING);
        if (all.size() == 1) {
            return all.stream();
        }
        Optional<String> forType = Titles.typeOf(title).map(type -> switch (type) {
            case "feat" -> "feat|feature";
            case "fix" -> "fix|bug|bugfix";
            case "docs" -> "docs?|documentation";
            default -> type;
        });
        return Stream.concat(
                        forType.map(words -> "([^/]*[_-])?(" + words + ")([_-][^/]*)?").stream(),
                        Stream.of("(default|general|pull_request_template)"))
                .flatMap(name -> matching(all, folder + name + ENDING).stream());
    }

    private static List<String> matching(List<String> paths, String pattern) {
        return paths.stream()
                .filter(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).asMatchPredicate())
                .toList();
    }

    private static boolean isUsable(String path, String text) {
        if (text.length() > MOST_CHARACTERS) {
            LOG.warn(
                    "The pull request template {} isn't used, because it has over {} characters",
                    path,
                    MOST_CHARACTERS);
            return false;
        }
        return !text.isBlank();
    }
}
