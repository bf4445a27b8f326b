package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.bridge.Terms;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.ShippedJar;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Any program that speaks the Agent Client Protocol. The job is the bridge, which starts the program and talks to it. */
final class Acp implements Dialect {
    private static final ShippedJar BRIDGE = new ShippedJar(Acp.class, "bridge");

    /** In ASCII, an argument reaches the bridge whatever its locale. */
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final List<String> JAVA_OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xlog:disable",
            "-Xms16m",
            "-Xmx512m",
            "-XX:+ExitOnOutOfMemoryError",
            // A crash report in the worktree would be committed, with the environment in it.
            "-XX:+SuppressFatalErrorMessage");

    /** Long enough for {@code npx} to fetch the program. */
    private static final Duration START = Duration.ofMinutes(5);

    private static final Invocation.LastWords END =
            new Invocation.LastWords("^[{]\"type\":\"acp[.]end\"", Duration.ofSeconds(30));

    /** The lines that the answer is read from, which must outlast a cut in the middle of a long output. */
    private static final String COUNTS = "^[{]\"type\":\"acp[.](session|usage|end)\"";

    @Override
    public String input(String prompt) {
        return Dialect.asPlainText(prompt, "/$!");
    }

    @Override
    public Invocation command(AgentProgram agent, AgentCall call) {
        Assignment assignment = call.assignment();
        Path worktree = Folders.real(assignment.worktree());
        List<Path> given = call.givenFiles();
        List<String> folders = names(given.stream().filter(Files::isDirectory));
        Terms.Task task = new Terms.Task(
                assignment.answerSchema(),
                call.confined() && WorktreeSettings.areHiddenFrom(call.stage()) ? WorktreeSettings.NOTE : "",
                AttachedFile.folderIn(call.folder()).toString(),
                // Outside the sandbox, a program could write to a folder of its workspace.
                call.confined() ? folders : List.of(),
                assignment.remainingTokens().stream().boxed().findFirst().orElse(null),
                assignment.remainingUsd().stream().boxed().findFirst().orElse(null));
        Terms terms = new Terms(
                worktree.toString(),
                START.toSeconds(),
                assignment.model().orElse(null),
                assignment.effort().orElse(null),
                agent.args().containsKey(call.stage()),
                rights(call, worktree, given),
                task);
        return call.command(
                        arguments(terms, agent, call.stage()), variables(call.passedNames(), folders, call.confined()))
                .withLastWords(Optional.of(END))
                .withKeptLines(COUNTS);
    }

    /** The command that opens a session in an empty folder, with the stage's model, and sends no prompt. */
    static Invocation trial(AgentProgram agent, Stage stage, Path empty, Duration patience) {
        Terms terms = new Terms(
                Folders.real(empty).toString(),
                patience.toSeconds(),
                agent.models().get(stage),
                agent.effort().get(stage),
                agent.args().containsKey(stage),
                Terms.Rights.NONE,
                null);
        return Invocation.of(arguments(terms, agent, stage), empty, patience.multipliedBy(3))
                .withEnvironment(agent.env(), variables(agent.env(), List.of(), false));
    }

    @Override
    public Invocation hosted(Invocation command, Confiner confiner, Needs.Builder needs) {
        Path jar = BRIDGE.in(confiner.folder());
        needs.addPrograms(ShippedJar.java()).addRead(jar);
        List<String> line = new ArrayList<>(List.of(ShippedJar.java().toString()));
        line.addAll(JAVA_OPTIONS);
        line.addAll(List.of("-jar", jar.toString()));
        line.addAll(command.arguments());
        return command.withArguments(line);
    }

    @Override
    public void prepareSandbox(AgentCall call, Needs.Builder needs) {
        needs.blanks(WorktreeSettings.hide(call)).putHomeFiles(".gemini/settings.json", geminiSettings(call));
    }

    private static String geminiSettings(AgentCall call) {
        ObjectNode settings = JSON.createObjectNode();
        // A subagent's requests for approval and its tokens never reach the bridge.
        settings.withObject("/experimental").put("enableAgents", false);
        settings.withObject("/tools/shell")
                .put("inactivityTimeout", call.assignment().timeout().toSeconds());
        // Gemini won't read a file that .gitignore names, even a tracked one, so a change could hide its code.
        settings.withObject("/context/fileFiltering")
                .put("respectGitIgnore", !call.stage().judgesChange());
        return settings.toString();
    }

    @Override
    public Optional<String> busyWords() {
        return Optional.of(",\"waiting\":true[}]$");
    }

    @Override
    public Answer answer(Ended call) {
        return AcpTranscript.of(call).answer();
    }

    private static List<String> arguments(Terms terms, AgentProgram agent, Stage stage) {
        return Stream.concat(
                        Stream.of(Disk.io(() -> JSON.writeValueAsString(terms))),
                        Dialect.operatorsWords(agent, stage).stream())
                .toList();
    }

    private static Terms.Rights rights(AgentCall call, Path worktree, List<Path> given) {
        Stage stage = call.stage();
        boolean develops = stage.access() == Stage.Access.EDIT;
        List<String> everywhere = List.of("/");
        List<String> edited = stage.changesFiles() ? List.of(worktree.toString()) : List.of();
        return new Terms.Rights(
                call.confined() ? everywhere : names(Stream.concat(Stream.of(worktree), given.stream())),
                develops && call.confined() ? everywhere : edited,
                stage.verifiesDeploy() ? List.of("./" + VerifyScript.NAME) : List.of(),
                develops || call.testsTheChange(),
                develops);
    }

    /**
     * What makes the programs that Sluice knows ignore the worktree's settings, ask before they act, and read the job's folders.
     * A variable that the operator lists keeps their value.
     */
    private static Map<String, String> variables(List<String> listed, List<String> folders, boolean confined) {
        Map<String, String> variables = new HashMap<>();
        variables.put("GEMINI_CLI_TRUST_WORKSPACE", "false");
        variables.put("GEMINI_CLI_IDE_WORKSPACE_PATH", String.join(":", folders));
        variables.put("OPENCODE_DISABLE_PROJECT_CONFIG", "true");
        ObjectNode permissions = JSON.createObjectNode();
        List.of("edit", "bash", "webfetch", "websearch").forEach(tool -> permissions.put(tool, "ask"));
        // OpenCode asks to leave the worktree without saying what for. The tool's own request follows.
        ObjectNode outside = permissions.putObject("external_directory").put("*", confined ? "allow" : "ask");
        folders.forEach(folder -> outside.put(folder + "/*", "allow"));
        variables.put("OPENCODE_PERMISSION", permissions.toString());
        listed.forEach(variables::remove);
        return variables;
    }

    private static List<String> names(Stream<Path> paths) {
        return paths.map(Path::toString).toList();
    }
}
