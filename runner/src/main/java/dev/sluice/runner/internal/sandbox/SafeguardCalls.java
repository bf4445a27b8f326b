package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.rules.ShellWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers the simple commands of a safeguard and of the scripts that it names. Other languages' strings come out as words. */
final class SafeguardCalls {
    private static final int MOST_SCRIPTS = 50;
    private static final int READ_BYTES = 64 * 1024;
    private static final Path LOCAL_PROGRAMS = Path.of("/usr/local/bin");
    private static final Pattern SCRIPT_NAME = Pattern.compile("(?is).*\\.((ba|z)?sh|py|[cm]?js|ts|rb|pl)");
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)=([^$]{1,200})");
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w++)|\\$\\{(\\w++)(?::?[-=]([^{}]*+))?}");
    private static final Pattern OWN_FOLDER =
            Pattern.compile("\\$\\(dirname \"?\\$0\"?\\)(?=/\\.?\\w|/\\.\\./\\.?\\w)");
    private static final Pattern LOOKS_NOWHERE_HERE = Pattern.compile("(?s)(timeout \\S+ |sudo )?"
            + "(ssh|echo|printf|which|command -v|(kubectl|oc|docker|docker-compose|podman) (.* )?(exec|run)) .*");
    private static final Pattern REMOTE_SCRIPT =
            Pattern.compile("(?m)^(?=.*\\bssh ).*?<<-? *['\"]?(\\w++)(?s:.*?)^\\t*\\1$");

    private final BoxLayout layout;
    private final ScriptPaths paths;
    private final Map<String, String> variables;

    /** The files and tasks that have been read. */
    private final Set<Object> scripts = new HashSet<>();

    private final List<List<String>> commands = new ArrayList<>();

    private SafeguardCalls(BoxLayout layout, ScriptPaths paths, Map<String, String> variables) {
        this.layout = layout;
        this.paths = paths;
        this.variables = variables;
    }

    /** Fills in the variables whose values are plain to see. Leaves out what only prints, or runs on another machine. */
    static List<List<String>> of(
            Safeguard safeguard, BoxLayout layout, ScriptPaths paths, Map<String, String> environment) {
        Map<String, String> passed = new HashMap<>(environment);
        passed.keySet().retainAll(safeguard.variables());
        SafeguardCalls gathered = new SafeguardCalls(layout, paths, passed);
        gathered.add(safeguard.command(), safeguard.folder());
        return gathered.commands;
    }

    private void add(String text, Path start) {
        Path folder = start;
        String local = REMOTE_SCRIPT.matcher(text).replaceAll("");
        String placed = OWN_FOLDER.matcher(local).replaceAll(Matcher.quoteReplacement(start.toString()));
        for (List<String> written : ShellWords.commands(placed)) {
            List<String> words = written.stream().map(this::fillIn).toList();
            List<String> call = ScriptPaths.fromProgram(words);
            if (LOOKS_NOWHERE_HERE.matcher(String.join(" ", call)).matches()) {
                continue;
            }
            commands.add(words);
            if (call.size() == 2 && call.get(0).equals("cd")) {
                folder = candidates(call.get(1), folder)
                        .filter(Files::isDirectory)
                        .findFirst()
                        .orElse(folder);
            }
            call.stream().limit(1).flatMap(this::operatorsPrograms).forEach(file -> addIfScript(file, false));
            for (BuildTarget task : BuildTarget.of(call, folder).toList()) {
                addTask(task, folder);
            }
            List<String> interpreted = ScriptPaths.interpreted(call).toList();
            for (String word : words) {
                remember(word);
                candidates(word, folder).forEach(file -> addIfScript(file, interpreted.contains(word)));
            }
        }
    }

    private String fillIn(String word) {
        return VARIABLE.matcher(word).replaceAll(use -> {
            String name = Objects.requireNonNullElse(use.group(1), use.group(2));
            return Matcher.quoteReplacement(
                    variables.getOrDefault(name, Objects.requireNonNullElse(use.group(3), use.group())));
        });
    }

    private void remember(String word) {
        Matcher assignment = ASSIGNMENT.matcher(word);
        if (assignment.matches()) {
            variables.put(assignment.group(1), assignment.group(2));
        }
    }

    /** A script finds its neighbours by a computed path, as in {@code "$HERE/other.sh"}. */
    private Stream<Path> candidates(String word, Path folder) {
        return Stream.concat(
                paths.inArgument(word),
                Stream.of(word, word.substring(word.lastIndexOf('/') + 1))
                        .flatMap(Operator::parse)
                        .map(folder::resolve));
    }

    /** Other folders of the PATH, and links, lead to toolchains, whose launchers name every file that they might use. */
    private Stream<Path> operatorsPrograms(String name) {
        return Stream.of(paths.home().resolve("bin"), paths.home().resolve(".local/bin"), LOCAL_PROGRAMS)
                .flatMap(folder -> Operator.parse(name).map(folder::resolve))
                .filter(program -> !Files.isSymbolicLink(program));
    }

    private static boolean isSystems(Path file) {
        return SystemFiles.isWithin(file) && !file.startsWith(LOCAL_PROGRAMS) && !file.startsWith("/etc");
    }

    private void addIfScript(Path path, boolean interpreted) {
        Path file = BoxView.real(path);
        if (!isNew(file)) {
            return;
        }
        read(file)
                .filter(text -> interpreted
                        || text.startsWith("#!")
                        || SCRIPT_NAME.matcher(file.toString()).matches())
                .ifPresent(text -> addOnce(file, text, Objects.requireNonNull(file.getParent())));
    }

    private void addTask(BuildTarget task, Path folder) {
        if (isNew(task)) {
            read(BoxView.real(task.file())).ifPresent(text -> addOnce(task, task.script(text), folder));
        }
    }

    private boolean isNew(Object script) {
        return scripts.size() < MOST_SCRIPTS && !scripts.contains(script);
    }

    private void addOnce(Object script, String text, Path start) {
        scripts.add(script);
        add(text, start);
    }

    /** Only what the job could read itself. */
    private Optional<String> read(Path file) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file) || !layout.shows(file) || isSystems(file)) {
            return Optional.empty();
        }
        try (InputStream content = Files.newInputStream(file)) {
            return Optional.of(new String(content.readNBytes(READ_BYTES), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
