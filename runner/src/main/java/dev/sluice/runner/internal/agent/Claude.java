package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Claude Code, as {@code claude -p}. */
final class Claude implements Dialect {
    static final String EXPORTS = "env.sh";

    /**
     * A result isn't the end, since Claude goes on when a background command finishes: it says when it is idle. Versions
     * that don't say so begin a result with its type.
     */
    private static final Invocation.LastWords END = new Invocation.LastWords(
            "\"session_state_changed\",\"state\":\"idle\""
                    + "|^[{] *\"type\" *: *\"result\".*(\"structured_output\"|\"is_error\" *: *true)",
            Duration.ofSeconds(30));

    /** A result that holds no answer, while Claude waits in silence for a background command. */
    private static final String WAITING = "\"stop_reason\":\"end_turn\".*\"total_cost_usd\"";

    /** The lines that say what was used, which must outlast a cut in the middle of a long output. */
    private static final String COUNTS = "\"type\":\"message_(start|delta)\"|[{,] *\"total_cost_usd\" *:";

    /** How long Claude waits for a command, unless the model names a time, before it leaves it running in the background. */
    private static final Duration COMMAND_WAIT = Duration.ofMinutes(15);

    /** Work done in another worktree would be lost, and nobody is there to answer. */
    private static final List<String> NEVER = List.of(
            "EnterWorktree", "ExitWorktree", "Agent(isolation:*)", "AskUserQuestion", "CronCreate", "ScheduleWakeup");

    @Override
    public String input(String prompt) {
        return Dialect.asPlainText(prompt, "/");
    }

    @Override
    public Invocation command(AgentProgram agent, AgentCall call) {
        Stage stage = call.stage();
        List<String> own = Dialect.operatorsWords(agent, stage);
        List<String> arguments = new ArrayList<>(Dialect.program(agent));
        arguments.addAll(List.of("-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"));
        arguments.addAll(List.of("--json-schema", AnswerSchema.of(stage)));
        if (lacks(own, "--setting-sources")) {
            // Otherwise instructions, hooks and servers that an agent wrote into the worktree would load.
            arguments.addAll(List.of("--setting-sources", "user"));
        }
        call.assignment()
                .model()
                .or(() -> defaultModel(stage).filter(model -> lacks(own, "--model")))
                .ifPresent(model -> arguments.addAll(List.of("--model", model)));
        call.assignment().effort().ifPresent(effort -> arguments.addAll(List.of("--effort", effort)));
        call.assignment()
                .remainingUsd()
                .ifPresent(usd -> arguments.addAll(List.of("--max-budget-usd", Words.dollarCap(usd))));
        ClaudeSettings settings = ClaudeSettings.of(call.base());
        arguments.addAll(access(agent, call, settings));
        arguments.addAll(agent.extraArgs().getOrDefault(stage, List.of()));
        return call.command(arguments, variables(call, settings))
                .withLastWords(Optional.of(END))
                .withKeptLines(COUNTS);
    }

    @Override
    public Optional<String> busyWords() {
        return Optional.of(WAITING);
    }

    @Override
    public Answer answer(Ended call) {
        ClaudeTranscript transcript = new ClaudeTranscript();
        ClaudeUsage usage = new ClaudeUsage();
        boolean endsTooLong = EventLog.read(call.run().stdout(), event -> {
            transcript.add(event);
            usage.add(event);
        });
        return usage.charge(
                call.allowingForSandbox(transcript.answer(call, endsTooLong)), SessionRecords.of(call.run()));
    }

    /** The flags that say what Claude may load and do. */
    private static List<String> access(AgentProgram agent, AgentCall call, ClaudeSettings settings) {
        Stage stage = call.stage();
        ClaudePlugin plugin = new ClaudePlugin(call);
        List<String> denied = new ArrayList<>(NEVER);
        Stream.of("deny", "ask").flatMap(settings::rules).forEach(denied::add);
        if (!stage.verifiesDeploy()) {
            plugin.addFromBase();
        }
        if (stage.changesFiles() && !agent.args().containsKey(stage)) {
            plugin.approveGuardedFiles();
            // The approval can't tell these from a guarded file when they are a part of a longer command.
            ClaudeSettings.ofOperator(Homes.ofRunner())
                    .rules("ask")
                    .filter(rule -> rule.startsWith("Bash"))
                    .forEach(denied::add);
        }
        List<String> flags = new ArrayList<>(plugin.flags());
        // A folder added with --add-dir could be written, and the plugin in it runs a command.
        call.givenFiles()
                .forEach(path -> flags.add("--allowedTools=Read(/" + path + (Files.isDirectory(path) ? "/**)" : ")")));
        denied.forEach(rule -> flags.add("--disallowedTools=" + rule));
        flags.addAll(agent.args().getOrDefault(stage, permissions(call, plugin.tools())));
        return flags;
    }

    private static List<String> permissions(AgentCall call, List<String> more) {
        if (call.testsTheChange()) {
            return only("dontAsk", "Bash,Read,Grep,Glob,TaskStop", more, "Bash,Skill");
        }
        return switch (call.stage().access()) {
            case EDIT ->
                List.of(
                        "--permission-mode",
                        "acceptEdits",
                        "--tools",
                        "Bash,Read,Grep,Glob,Edit,Write,NotebookEdit,WebFetch,WebSearch,Skill,Agent,TaskStop",
                        "--allowedTools",
                        "Bash,WebFetch,WebSearch,Skill");
            case EDIT_LESSONS -> only("acceptEdits", "Read,Grep,Glob,Edit,Write", more, "Skill");
            case VERIFY -> only("dontAsk", "Bash", List.of(), "Bash(./" + VerifyScript.NAME + ")");
            case READ, TEST -> only("dontAsk", "Read,Grep,Glob", more, "Skill");
        };
    }

    private static List<String> only(String mode, String tools, List<String> more, String allowed) {
        String all = (tools + "," + String.join(",", more)).replaceFirst(",$", "");
        return List.of(
                "--permission-mode", mode, "--tools", all, "--disallowedTools", "mcp__*", "--allowedTools", allowed);
    }

    private static Map<String, String> variables(AgentCall call, ClaudeSettings settings) {
        String deadline = Long.toString(
                Math.min(Integer.MAX_VALUE, call.assignment().timeout().toMillis()));
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "BASH_DEFAULT_TIMEOUT_MS",
                call.stage().verifiesDeploy() ? deadline : Long.toString(COMMAND_WAIT.toMillis()));
        variables.put("BASH_MAX_TIMEOUT_MS", deadline);
        variables.put("CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS", deadline);
        if ((call.stage().access() == Stage.Access.EDIT || call.testsTheChange())
                && !settings.exports().isEmpty()) {
            Path script = call.folder().resolve(EXPORTS);
            Disk.replace(script, settings.exports());
            variables.put("CLAUDE_ENV_FILE", script.toString());
        }
        if (call.confined()) {
            // An update would be downloaded into each fresh home.
            variables.put("DISABLE_AUTOUPDATER", "1");
            // The login's connectors would open the account's mail and documents to a job.
            variables.put("ENABLE_CLAUDEAI_MCP_SERVERS", "false");
        }
        variables.keySet().removeAll(call.passedNames());
        // Otherwise "@path" in anyone's text would send that file to the model.
        variables.put("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1");
        // Otherwise the author's notes to itself would instruct its reviewer.
        variables.put("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1");
        variables.put("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1");
        return variables;
    }

    private static Optional<String> defaultModel(Stage stage) {
        if (stage.screensTicket()) {
            return Optional.of("haiku");
        }
        return stage.verifiesDeploy() ? Optional.of("sonnet") : Optional.empty();
    }

    private static boolean lacks(List<String> arguments, String flag) {
        return arguments.stream().noneMatch(argument -> argument.equals(flag) || argument.startsWith(flag + "="));
    }
}
