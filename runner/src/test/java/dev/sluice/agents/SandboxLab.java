package dev.sluice.agents;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Confiners;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;

/**
 * Runs the command line with its sandbox on, and the programs with no launcher: they find the model by the scratch home's
 * settings. A job's proxy lets public hosts through, so the whole of Sluice runs in a network namespace.
 */
abstract class SandboxLab extends CommandLineLab {
    static final String MODEL = "http://127.0.0.1:" + RealPrograms.PORT;

    /** Further servers in the namespace, by port. */
    final Map<Integer, Path> sockets = new HashMap<>();

    String hosts = "";

    @BeforeEach
    void settleIn() {
        Confiners.require();
        variables.put("ANTHROPIC_API_KEY", "made-up-claude-key");
        variables.put("CODEX_API_KEY", "made-up-codex-key");
        variables.put("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        variables.put("CLAUDE_CODE_MAX_RETRIES", "0");
        claudeSettings("");
    }

    /** Gives the operator's Claude the model's address and these further keys, each after a comma. */
    void claudeSettings(String more) {
        Disk.write(
                programs.home().resolve(".claude/settings.json"),
                "{\"env\": {\"ANTHROPIC_BASE_URL\": \"" + MODEL + "\"}" + more + "}");
    }

    void editCodexConfig(UnaryOperator<String> edit) {
        Path file = programs.home().resolve(".codex/config.toml");
        Disk.write(file, edit.apply(Disk.read(file).orElseThrow()));
    }

    @Override
    String sandbox() {
        return "{hosts: [" + hosts + "]}";
    }

    @Override
    List<String> prefix() {
        return programs.isolated(sockets);
    }

    @Override
    String agent(AgentProgram.Type type) {
        return withoutKey(type) + ", env: [" + (type == AgentProgram.Type.CLAUDE ? "ANTHROPIC" : "CODEX") + "_API_KEY]";
    }

    String withoutKey(AgentProgram.Type type) {
        return "type: " + type + ", command: ['" + RealPrograms.pinned(type) + "']";
    }

    Path projectFolder() {
        return root.resolve(".sluice/projects/shop");
    }

    /** Takes a new ticket as far as it goes by itself. */
    void work() throws IOException, InterruptedException {
        sluice("add", "Add a cart");
        sluice("run", "--until-idle");
    }

    /** Runs the one job of a new ticket that can't get on, and returns its stored answer. */
    JsonNode firstAnswer() throws IOException, InterruptedException {
        sluice("add", "Add a cart");
        attempt("run", "--until-idle");
        return new ObjectMapper()
                .readTree(projectFolder()
                        .resolve("jobs/agent+t-1/1/4-answer.json")
                        .toFile());
    }

    String printed() throws IOException {
        return Files.readString(root.resolve("out")) + Files.readString(root.resolve("err"));
    }
}
