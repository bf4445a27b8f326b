package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.rules.ShellWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers the simple commands of a guard and of the scripts that it names. Other languages' strings come out as words. */
final class GuardCommands {
    private static final int MOST_SCRIPTS = 50;
    private static final int READ_BYTES = 64 * 1024;
    private static final Pattern SCRIPT_NAME = Pattern.compile("(?is).*\\.((ba|z)?sh|py|[cm]?js|ts|rb|pl)");
    private static final Pattern ELSEWHERE =
            Pattern.compile("(?s)ssh .*|(kubectl|oc|docker|podman) (.* )?(exec|run) .*");

    private final Layout layout;
    private final ScriptPaths paths;
    private final Set<Path> scripts = new HashSet<>();
    private final List<List<String>> commands = new ArrayList<>();

    private GuardCommands(Layout layout, ScriptPaths paths) {
        this.layout = layout;
        this.paths = paths;
    }

    /** Leaves out what runs on another machine or in a container, since its paths aren't this machine's. */
    static List<List<String>> of(Guard guard, Layout layout, ScriptPaths paths) {
        GuardCommands gathered = new GuardCommands(layout, paths);
        gathered.add(guard.command(), guard.folder());
        return gathered.commands;
    }

    private void add(String text, Path beside) {
        for (List<String> words : ShellWords.commands(text)) {
            if (!ELSEWHERE
                    .matcher(String.join(" ", ScriptPaths.fromProgram(words)))
                    .matches()) {
                commands.add(words);
                words.stream().flatMap(word -> candidates(word, beside)).forEach(this::addIfScript);
            }
        }
    }

    /** A script finds its neighbours by a computed path, as in {@code "$(dirname "$0")/other.sh"}. */
    private Stream<Path> candidates(String word, Path beside) {
        return Stream.concat(
                paths.inArgument(word),
                Operator.parse(word.substring(word.lastIndexOf('/') + 1)).map(beside::resolve));
    }

    private void addIfScript(Path path) {
        Path file = View.real(path);
        boolean mayRead = Files.isRegularFile(file) && Files.isReadable(file) && layout.shows(file);
        if (!mayRead || SystemFiles.isWithin(file) || scripts.size() == MOST_SCRIPTS || scripts.contains(file)) {
            return;
        }
        try (InputStream content = Files.newInputStream(file)) {
            String text = new String(content.readNBytes(READ_BYTES), StandardCharsets.UTF_8);
            if (text.startsWith("#!") || SCRIPT_NAME.matcher(file.toString()).matches()) {
                scripts.add(file);
                add(text, file.resolveSibling(""));
            }
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
