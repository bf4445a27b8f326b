package dev.sluice.runner.internal.git;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a repository's {@code .gitattributes} files say of filters. */
final class Attributes {
    private static final Pattern FILTER_RULE =
            Pattern.compile("(?m)^\\uFEFF?[ \\t]*(\"[^\"\\n]*\"|[^#\\s]\\S*)[ \\t](?:.*[ \\t])?filter=(\\S+)");

    /** One line's pattern, and the filter that it names. */
    record Rule(String pattern, String filter) {}

    private Attributes() {}

    static boolean isFile(String path) {
        return path.equalsIgnoreCase(".gitattributes")
                || path.toLowerCase(Locale.ROOT).endsWith("/.gitattributes");
    }

    static List<Rule> rules(String text) {
        return FILTER_RULE
                .matcher(text)
                .results()
                .map(rule -> new Rule(rule.group(1), rule.group(2)))
                .toList();
    }

    /** The filters that a commit's attributes, or the operator's own, ask for. */
    static Set<String> filtersNamed(Store store, String commit) {
        GitResult lines = store.recall()
                .ask(
                        "grep",
                        "--no-color",
                        "--no-line-number",
                        "--no-column",
                        "-h",
                        "-a",
                        "-F",
                        "filter=",
                        commit,
                        "--",
                        ":(glob)**/.gitattributes");
        return Stream.of(lines.answer() ? lines.text() : "", store.settings().localAttributes())
                .flatMap(text -> rules(text).stream())
                .map(Rule::filter)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * The attribute files by which a change takes a filter away: from a file, whichever line does that, or from the files
     * to come, by dropping a rule in a folder that stays.
     */
    static List<String> removingFilters(Store store, String before, String after, List<Difference> differences) {
        List<Difference> changed =
                differences.stream().filter(file -> isFile(file.path())).toList();
        if (changed.isEmpty()) {
            return List.of();
        }
        List<String> paths = TreeEntry.rawPaths(store.entries(after));
        Map<String, String> lost = new HashMap<>(ScratchTree.filters(store, before, paths));
        lost.entrySet()
                .removeAll(ScratchTree.filters(store, after, lost.keySet()).entrySet());
        return changed.stream()
                .filter(file -> {
                    String folder = file.rawPath().substring(0, file.rawPath().lastIndexOf('/') + 1);
                    boolean dropsRule = !rules(store, file.after()).containsAll(rules(store, file.before()));
                    return (dropsRule ? paths : lost.keySet()).stream().anyMatch(path -> path.startsWith(folder));
                })
                .map(Difference::path)
                .toList();
    }

    private static List<Rule> rules(Store store, TreeEntry file) {
        return file.isFile() ? rules(GitResult.readable(store.bytes(file.id()))) : List.of();
    }
}
