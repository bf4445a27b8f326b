package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** OpenAI's Codex, as {@code codex exec}. */
final class Codex implements Dialect {
    static final String SCHEMA = "schema.json";

    private static final Invocation.LastWords TURN_END =
            new Invocation.LastWords("^[{] *\"type\" *: *\"turn[.](completed|failed)\"", Duration.ofSeconds(30));

    /** Codex is silent while a command or a subagent runs, and for as long as a Retry-After header asks. */
    private static final String WAITING = "^[{]\"type\":\"(item[.]started\"|error\",\"message\":\"Reconnecting.*429)";

    private static final String EFFORT = "model_reasoning_effort";

    /** Deeper than Codex looks for a skill. */
    private static final int SKILL_DEPTH = 8;

    private static final List<String> UNATTENDED = List.of(
            "approval_policy=never",
            "tools.experimental_request_user_input.enabled=false",
            "features.unbounded_connection_retries=false",
            // A login shell would replace the PATH that Sluice was started with.
            "allow_login_shell=false");

    @Override
    public Invocation command(AgentProgram agent, AgentCall call) {
        Stage stage = call.stage();
        Path schema = call.folder().resolve(SCHEMA);
        Disk.replace(schema, AnswerSchema.of(stage));
        List<String> arguments = new ArrayList<>(Dialect.program(agent));
        arguments.addAll(List.of("exec", "--json", "--output-schema", schema.toString()));
        call.assignment().model().ifPresent(model -> arguments.addAll(List.of("-m", model)));
        Stream.of(UNATTENDED, ignoring(Folders.real(call.assignment().worktree())), effort(agent, stage))
                .flatMap(List::stream)
                .forEach(setting -> arguments.addAll(List.of("-c", setting)));
        arguments.addAll(agent.args().containsKey(stage) ? agent.args().get(stage) : sandbox(call));
        arguments.addAll(agent.extraArgs().getOrDefault(stage, List.of()));
        arguments.add("-");
        Map<String, String> variables =
                !call.confined() && usesCaches(agent, stage) ? call.caches().open(call.passedNames()) : Map.of();
        return call.command(arguments, variables).withLastWords(Optional.of(TURN_END));
    }

    @Override
    public Optional<String> busyWords() {
        return Optional.of(WAITING);
    }

    @Override
    public boolean usesCaches(AgentProgram agent, Stage stage) {
        return needsNetwork(stage) && !agent.args().containsKey(stage);
    }

    @Override
    public Answer answer(Ended call) {
        CodexTranscript transcript = new CodexTranscript();
        CodexUsage usage = new CodexUsage();
        EventLog.read(call.run().stdout(), event -> {
            transcript.add(event);
            usage.add(event);
        });
        return usage.charge(call.allowingForSandbox(transcript.answer(call)), call);
    }

    /** Left alone, Codex does everything at low effort. */
    private static List<String> effort(AgentProgram agent, Stage stage) {
        String usual = switch (stage.access()) {
            case READ -> stage.screensTicket() ? "low" : "high";
            case VERIFY -> "low";
            case EDIT_LESSONS -> "medium";
            case EDIT, TEST -> "high";
        };
        boolean inArguments = Dialect.operatorsWords(agent, stage).stream().anyMatch(word -> word.contains(EFFORT));
        return inArguments && !agent.effort().containsKey(stage)
                ? List.of()
                : List.of(EFFORT + "=" + agent.effort().getOrDefault(stage, usual));
    }

    /** The settings that keep Codex from loading the worktree's AGENTS.md, configuration, rules, hooks and skills. */
    private static List<String> ignoring(Path worktree) {
        List<String> settings = new ArrayList<>(
                List.of("project_doc_max_bytes=0", "projects={" + toml(worktree) + "={trust_level=\"untrusted\"}}"));
        String skills = Conventions.SKILLS.stream()
                .flatMap(folder -> Folders.find(
                        worktree.resolve(folder), SKILL_DEPTH, (name, file) -> name.equalsIgnoreCase("SKILL.md"))
                        .stream())
                .map(skill -> "{path=" + toml(skill) + ",enabled=false}")
                .collect(Collectors.joining(","));
        if (!skills.isEmpty()) {
            settings.add("skills.config=[" + skills + "]");
        }
        return settings;
    }

    /** Only a sandbox that may write can be given the network, which a deploy watch needs too. */
    private static List<String> sandbox(AgentCall call) {
        if (call.confined()) {
            // Codex's own sandbox can't start inside Sluice's on every system.
            return List.of("-s", "danger-full-access");
        }
        Stage stage = call.stage();
        if (!stage.changesFiles() && !stage.verifiesDeploy()) {
            return List.of("-s", "read-only");
        }
        List<String> flags = new ArrayList<>(List.of("-s", "workspace-write"));
        if (needsNetwork(stage)) {
            flags.addAll(List.of("-c", "sandbox_workspace_write.network_access=true"));
            flags.addAll(List.of("--add-dir", call.caches().folder().toString()));
        }
        if (stage.changesFiles()) {
            // Codex keeps these read-only. The .git folder is the agent's own, and protected paths cover the others.
            Stream.of(".git", ".agents", ".codex")
                    .map(call.assignment().worktree()::resolve)
                    .filter(folder -> Disk.isFolder(folder) || !Files.exists(folder, LinkOption.NOFOLLOW_LINKS))
                    .forEach(folder -> {
                        Disk.makeFolder(folder);
                        flags.addAll(List.of("--add-dir", folder.toString()));
                    });
        }
        return flags;
    }

    private static boolean needsNetwork(Stage stage) {
        return stage.access() == Stage.Access.EDIT || stage.verifiesDeploy();
    }

    /** A JSON string is a TOML string too. */
    private static String toml(Path path) {
        return TextNode.valueOf(path.toString()).toString();
    }
}
