package dev.sluice.runner.internal.git;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Many merges in one run of git, which is most of their cost. The objects that they make are thrown away. */
record TrialMerges(Git git) {
    private static final List<String> MERGE =
            List.of("merge-tree", "--write-tree", "-z", "--no-messages", "--name-only");

    record Pair(String ours, String theirs) {}

    record Outcome(String tree, boolean clean) {}

    static <T> T with(Store store, Function<TrialMerges, T> work) {
        return store.inScratch(objects -> work.apply(new TrialMerges(store.git()
                .variable("GIT_OBJECT_DIRECTORY", objects)
                .borrowing(store.folder().resolve("objects"))
                .setting("core.fsync", "none"))));
    }

    /** A pair that git can't merge at all, such as one with no common history, is left out. */
    Map<Pair, Outcome> merge(List<Pair> pairs) {
        Map<Pair, Outcome> outcomes = new HashMap<>();
        String output = git.feed(lines(pairs.stream().map(pair -> pair.ours() + " " + pair.theirs())), MERGE, "--stdin")
                .raw();
        // Each answer is a status, a tree and the conflicted files, and ends with an empty field.
        String[] answers = output.split("\0\0", -1);
        for (int i = 0; i < answers.length - 1; i++) {
            String[] fields = answers[i].split("\0", 3);
            outcomes.put(pairs.get(i), new Outcome(fields[1], fields[0].equals("1")));
        }
        // Git 2.38 takes no batch, and later ones give up at the first pair that they can't merge.
        for (Pair pair : pairs.subList(answers.length - 1, pairs.size())) {
            GitResult result = git.attempt(MERGE, pair.ours(), pair.theirs());
            if (result.mayPass()) {
                result.orThrow();
            }
            if (!result.rawFields().isEmpty()) {
                outcomes.put(pair, new Outcome(result.rawFields().get(0), result.answer()));
            }
        }
        return outcomes;
    }

    /** For each of the other trees, the paths at which it differs from the first, quoted as by git. */
    Map<String, Set<String>> pathsChanged(String tree, Collection<String> others) {
        Map<String, Set<String>> paths = new HashMap<>();
        Set<String> current = new HashSet<>();
        for (String line : diff(others.stream().distinct().map(other -> tree + " " + other))) {
            if (line.startsWith(":")) {
                current.add(pathIn(line));
            } else {
                current = paths.computeIfAbsent(line.substring(line.indexOf(' ') + 1), any -> new HashSet<>());
            }
        }
        return paths;
    }

    /** The paths that any of these commits changes, quoted likewise. */
    Set<String> pathsChangedBy(List<String> commits) {
        return diff(commits.stream()).stream()
                .filter(line -> line.startsWith(":"))
                .map(TrialMerges::pathIn)
                .collect(Collectors.toSet());
    }

    private List<String> diff(Stream<String> questions) {
        List<String> command = List.of("diff-tree", "--stdin", "-r", "-m", "--no-renames", "--ignore-submodules=none");
        return git.feed(lines(questions), command).orThrow().lines();
    }

    private static String pathIn(String rawLine) {
        return rawLine.substring(rawLine.indexOf('\t') + 1);
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining());
    }
}
