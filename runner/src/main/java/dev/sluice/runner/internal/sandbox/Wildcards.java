package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that a script's path may stand for. A variable is taken to be a wildcard. */
final class Wildcards {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\w+|\\$\\{\\w+}");
    private static final Pattern WILD = Pattern.compile("(?:[*?]|" + VARIABLE + ")++");
    private static final int MOST_MATCHES = 100;

    private Wildcards() {}

    /** A path that begins with a wildcard or ends in a bare variable, as {@code /tmp/$name} does, says too little. */
    static Stream<Path> expand(Path absolute) {
        if (absolute.getNameCount() == 0
                || WILD.matcher(absolute.getName(0).toString()).find()
                || VARIABLE.matcher(String.valueOf(absolute.getFileName())).matches()) {
            return Stream.empty();
        }
        List<Path> found = List.of(Path.of("/"));
        for (Path name : absolute) {
            found = found.stream()
                    .flatMap(folder -> matches(folder, name.toString()))
                    .limit(MOST_MATCHES)
                    .toList();
        }
        return found.stream();
    }

    private static Stream<Path> matches(Path folder, String name) {
        if (!WILD.matcher(name).find()) {
            return Stream.of(folder.resolve(name)).filter(Files::exists);
        }
        Pattern pattern = Pattern.compile(
                Arrays.stream(WILD.split(name, -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
        return Files.isDirectory(folder) && Files.isReadable(folder)
                ? Disk.children(folder).stream()
                        .filter(child -> pattern.matcher(String.valueOf(child.getFileName()))
                                .matches())
                : Stream.empty();
    }
}
