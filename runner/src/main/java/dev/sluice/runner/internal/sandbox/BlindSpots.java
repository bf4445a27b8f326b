package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.process.Supervised;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds signs that an ended safeguard looked for something that its sandbox hid. Its success then proves nothing, since a test
 * for bad news passes if it can't see any. Each reason completes a sentence that begins with the safeguard's name.
 */
public final class BlindSpots {
    private static final int READ_BYTES = 64 * 1024;
    private static final int LONGEST_PATH = 4096;
    private static final Pattern BETWEEN_PATHS =
            Pattern.compile("[\\s'\"`‘’,;=()\\[\\]]++|(?<![:.])[:.]++(?=\\s|$)|\\b\\w++://(?=/)");

    /** Scripts read these if they can, and listing them would show jobs the keys that they often hold. */
    private static final Pattern SHELL_SETTINGS = Pattern.compile("\\.(bash|zsh)(rc|env)|\\.(bash_|z)?profile");

    /** With {@code -p}, ps looks at a process that the script started. */
    private static final Pattern PROCESS_TOOL =
            Pattern.compile("\\b(?:pgrep|pidof|systemctl|journalctl)\\b|^ps(?= -?[a-zA-Z]+( |$))(?!.* -p\\b)");

    /** Other languages' clients throw when they can't connect, and their scripts are full of unused default URLs. */
    private static final Pattern CLIENT = Pattern.compile("\\b(curl|wget|nc|ncat|netcat|socat)\\b|/dev/tcp/");

    private static final Pattern MISSED = Pattern.compile(
            "(?i)no such file|not found|ENOENT|(does not|doesn't) exist|(cannot|can't) (open|access|connect)");
    private static final Pattern LOCAL_SERVER = Pattern.compile(
            "(?i)\\b(?:localhost|127\\.0\\.0\\.1)[:/ ](\\d{2,5})\\b|http(s?)://(?:localhost|127\\.0\\.0\\.1)(?![\\w:.-])");
    private static final Pattern REFUSED = Pattern.compile("Sluice's sandbox refused (\\S+),");
    private static final Pattern NO_NETWORK = Pattern.compile(
            "Could not resolve host\\w*|Temporary failure in name resolution|Network is unreachable|EAI_AGAIN|ENETUNREACH");

    private final Confiner confiner;
    private final Safeguard safeguard;
    private final Supervised run;
    private final ScriptPaths paths;
    private final BoxLayout layout;

    private BlindSpots(Confiner confiner, Safeguard safeguard, Supervised run) {
        this.confiner = confiner;
        this.safeguard = safeguard;
        this.run = run;
        this.paths = confiner.scriptPaths(Optional.of(safeguard.folder()));
        this.layout = confiner.layout(safeguard.needs(confiner));
    }

    /** Empty if the safeguard wasn't confined. Its box mustn't have been emptied yet. */
    public static Optional<BlindSpots> of(Confiner confiner, Safeguard safeguard, Supervised run) {
        return Box.of(run).exists() ? Optional.of(new BlindSpots(confiner, safeguard, run)) : Optional.empty();
    }

    /** For a run whose output is the safeguard's own, and not an agent's. */
    public Optional<String> inScriptsOrOutput() {
        return inScripts().or(() -> inOutput(run.tail(READ_BYTES)));
    }

    public Optional<String> inScripts() {
        List<List<String>> commands =
                SafeguardCalls.of(safeguard, layout, paths, confiner.operator().environment());
        List<String> calls = commands.stream()
                .map(words -> String.join(" ", ScriptPaths.fromProgram(words)))
                .toList();
        return hiddenFile(commands.stream().flatMap(List::stream))
                .or(() -> hiddenProcesses(calls))
                .or(() -> hiddenServer(calls));
    }

    private Optional<String> inOutput(String output) {
        return hiddenFile(output.lines().filter(MISSED.asPredicate()))
                .or(() -> first(REFUSED, output)
                        .map(refusal -> "was kept from " + refusal.group(1) + ". Add it to sandbox.hosts."))
                .or(() -> first(NO_NETWORK, output)
                        .filter(complaint -> confiner.isPrivate())
                        .map(complaint -> "printed \"" + complaint.group()
                                + "\". A tool that knows no HTTP proxy, such as ssh, needs sandbox.network: host."));
    }

    /** Quotes the path as it was written, since the names that a wildcard matches are hidden too. */
    private Optional<String> hiddenFile(Stream<String> texts) {
        return texts.flatMap(text -> Stream.concat(Stream.of(text), BETWEEN_PATHS.splitAsStream(text)))
                .distinct()
                .filter(word -> word.length() < LONGEST_PATH && Wildcards.spellsOut(word))
                .flatMap(word -> paths.inArgument(word)
                        .filter(written -> Wildcards.expand(written)
                                .anyMatch(path -> ScriptPaths.isMeant(word, path) && isMissed(path))))
                .findFirst()
                .map(path -> "names " + path + ", which jobs don't see. Add it, or its folder, to sandbox.read.");
    }

    /** A lone top folder, such as {@code /home}, is more often part of a URL. */
    private boolean isMissed(Path path) {
        return path.getNameCount() > 1
                && !SHELL_SETTINGS.matcher(String.valueOf(path.getFileName())).matches()
                && layout.lacks(path)
                && !isJobsOwn(path);
    }

    /** The job's own {@code /tmp/status.json} has nothing to do with one that a run by hand left on this machine. */
    private boolean isJobsOwn(Path path) {
        return PackageCaches.cover(layout.home(), path)
                || layout.placeIn(Box.of(run), path)
                        .filter(place -> Files.exists(place, LinkOption.NOFOLLOW_LINKS))
                        .isPresent();
    }

    private static Optional<String> hiddenProcesses(List<String> calls) {
        return calls.stream()
                .flatMap(call -> PROCESS_TOOL.matcher(call).results())
                .findFirst()
                .map(tool -> "runs " + tool.group() + ", but jobs don't see this machine's processes or services."
                        + " Ask the service itself, or read its log.");
    }

    private Optional<String> hiddenServer(List<String> calls) {
        // A script that forwards a port means its own.
        if (!confiner.isPrivate() || calls.stream().anyMatch(call -> call.contains(" port-forward "))) {
            return Optional.empty();
        }
        Set<Integer> listening = Reach.listeningPorts().collect(Collectors.toSet());
        return calls.stream()
                .filter(CLIENT.asPredicate())
                .flatMap(call -> LOCAL_SERVER.matcher(call).results())
                .map(BlindSpots::port)
                .distinct()
                .filter(port -> listening.contains(port) != confiner.forwards(port))
                .findFirst()
                .map(port -> "names port " + port + " of this machine, " + trouble(port, listening.contains(port)));
    }

    private static int port(MatchResult server) {
        return Integer.parseInt(Objects.requireNonNullElseGet(
                server.group(1), () -> server.group(2).isEmpty() ? "80" : "443"));
    }

    private static String trouble(int port, boolean listening) {
        if (!listening) {
            return "where nothing listens, though the sandbox takes a connection on its behalf.";
        }
        return port < Reach.LOWEST_PORT
                ? "which jobs don't reach. Use another of this machine's addresses, and add that to sandbox.hosts."
                : "which jobs don't reach. Add localhost:" + port + " to sandbox.hosts.";
    }

    private static Optional<MatchResult> first(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst();
    }
}
