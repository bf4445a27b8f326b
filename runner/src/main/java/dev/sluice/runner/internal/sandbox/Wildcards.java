package dev.sluice.runner.internal.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a script's path may stand for. Whatever the shell would compute is taken to be a wildcard. */
final class Wildcards {
    private static final Pattern COMPUTED = Pattern.compile("(?:\\$(?:\\w++|\\{\\w++}|\\([^()]*+\\)|$))++");
    private static final Pattern WILD = Pattern.compile("(?:[*?]|\\[[^\\[\\]]++]|\\{[^{}]++}|" + COMPUTED + ")++");
    private static final int MOST_MATCHES = 100;

    private Wildcards() {}

    /** Whether a word spells out any of a name, as the {@code *} of a {@code case} or a product doesn't. */
    static boolean spellsOut(String word) {
        return WILD.matcher(word).replaceAll("").chars().anyMatch(Character::isLetterOrDigit);
    }

    /** A name that is wholly computed says nothing, so {@code /srv/logs/$name} stands for its folder. */
    static Stream<Path> expand(Path absolute) {
        Path path = COMPUTED.matcher(String.valueOf(absolute.getFileName())).matches()
                ? Objects.requireNonNull(absolute.getParent())
                : absolute;
        if (path.getNameCount() == 0 || WILD.matcher(path.getName(0).toString()).find()) {
            return Stream.empty();
        }
        List<Path> found = List.of(Path.of("/"));
        for (Path name : path) {
            found = found.stream()
                    .flatMap(folder -> matches(folder, name.toString()))
                    .limit(MOST_MATCHES)
                    .toList();
        }
        return found.stream();
    }

    private static Stream<Path> matches(Path folder, String name) {
        String[] parts = WILD.split(name, -1);
        if (parts.length == 1) {
            return Stream.of(folder.resolve(name)).filter(Files::exists);
        }
        // Each part is taken where it first fits, so that many wildcards don't backtrack.
        StringBuilder pattern = new StringBuilder(Pattern.quote(parts[0]));
        for (int i = 1; i < parts.length; i++) {
            pattern.append("(?>.*?").append(Pattern.quote(parts[i])).append(i < parts.length - 1 ? ")" : "$)");
        }
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Stream::of)
                .filter(Pattern.compile(pattern.toString()).asMatchPredicate())
                .flatMap(Operator::parse)
                .map(folder::resolve);
    }
}
