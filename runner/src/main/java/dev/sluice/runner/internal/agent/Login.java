package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.internal.agent.AgentCheck.Problem;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.process.Tail;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks an agent's program whether it has a login, in the sandbox and environment that its jobs get. No model is called.
 *
 * @param stage one that calls the program
 */
record Login(AgentProgram program, Stage stage, Confiner confiner, Map<String, String> environment) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String CODEX_KEY = "CODEX_API_KEY";

    /** Arguments that can bring a login which the status command doesn't see. */
    private static final Pattern OTHER_PROVIDER = Pattern.compile("model_provider|^--(oss|profile|settings)\\b|^-p$");

    private record Said(Exit exit, String stdout, String output) {}

    /** Without the environment, which holds secrets. */
    @Override
    public String toString() {
        return "the login of " + program.type();
    }

    /** What jobs get and don't get of the operator's settings. */
    List<Problem> remarks() {
        if (!confiner.isEnabled()) {
            return List.of();
        }
        ModelRoute route = ModelRoute.of(program, stage, environment);
        List<Problem> remarks = new ArrayList<>();
        String servers = route.endpoints().stream()
                .map(endpoint -> endpoint.getHost() + (endpoint.getPort() < 0 ? "" : ":" + endpoint.getPort()))
                .distinct()
                .collect(Collectors.joining(", "));
        if (!servers.isEmpty()) {
            remarks.add(new Problem(Level.OK, "its jobs also reach your model's endpoint: " + servers));
        }
        route.leftOut()
                .forEach(setting -> remarks.add(new Problem(
                        Level.WARNING,
                        setting
                                + " isn't carried into the sandbox, since it may run code or hold a secret. If the model"
                                + " needs it, put the secret in a variable and list that in the agent's `env`.")));
        return remarks;
    }

    /** Empty or of level OK if there is a login, or the program needs none. */
    Optional<Problem> problem() {
        if (program.type() != AgentProgram.Type.COMMAND && confiner.problem().isPresent()) {
            return Optional.of(new Problem(Level.WARNING, "its login can't be checked until the sandbox works"));
        }
        return switch (program.type()) {
            case CLAUDE -> judge(ask("auth", "status"), ClaudeRoute.KEYS, "Run `claude auth login`");
            case CODEX -> codex();
            case COMMAND -> Optional.empty();
            case ACP -> Optional.of(session());
        };
    }

    /** The protocol has no request for a login's status, but a program without one refuses to open a session. */
    private Problem session() {
        return run(empty -> Acp.trial(program, stage, empty, PATIENCE), (run, exit) -> {
            AcpTranscript transcript = AcpTranscript.of(new Ended(stage, run, exit, Instant.now()));
            return transcript
                    .readyProgram()
                    .map(name ->
                            new Problem(Level.OK, (name.isEmpty() ? "the agent's program" : name) + " opens a session"))
                    .orElseGet(
                            () -> new Problem(Level.FAILURE, transcript.answer().text()));
        });
    }

    /** Codex's status command knows only a stored login. Its jobs also take a key, or another provider's. */
    private Optional<Problem> codex() {
        List<String> keys = confiner.isEnabled()
                ? ModelRoute.of(program, stage, environment).keys()
                : List.of(CODEX_KEY);
        if (keys.stream().anyMatch(key -> program.env().contains(key) && isSet(key))) {
            return Optional.empty();
        }
        return judge(ask("login", "status"), keys, "Run `codex login`").flatMap(this::unlessProviderHasAKey);
    }

    private Optional<Problem> unlessProviderHasAKey(Problem noLogin) {
        JsonNode credentials;
        try {
            credentials = new ObjectMapper()
                    .readTree(ask("doctor", "--json").stdout())
                    .findPath("auth.credentials");
        } catch (JsonProcessingException noReport) {
            return Optional.of(noLogin);
        }
        if (!credentials
                .at("/details/model provider requires OpenAI auth")
                .asText()
                .equals("false")) {
            return Optional.of(noLogin);
        }
        return credentials.path("status").asText().equals("fail")
                ? Optional.of(new Problem(
                        noLogin.level(),
                        "codex has no key for its model provider. "
                                + credentials.path("remediation").asText("")
                                + " List that variable in the agent's `env`."))
                : Optional.empty();
    }

    private Optional<Problem> judge(Said status, List<String> keys, String logIn) {
        if (status.exit().succeeded()) {
            return Optional.empty();
        }
        String name = Words.of(program.type());
        if (!status.exit().equals(new Exit(Exit.Cause.EXITED, 1))) {
            boolean cannotRun = status.exit().cause() == Exit.Cause.MISSING
                    || Set.of(126, 127).contains(status.exit().status());
            return Optional.of(new Problem(
                    cannotRun ? Level.FAILURE : Level.WARNING,
                    (name + " didn't say whether it has a login: it "
                                    + status.exit().describe() + "\n" + status.output())
                            .strip()));
        }
        boolean mayBringItsOwn = Stream.of(program.args(), program.extraArgs())
                .flatMap(byStage -> byStage.values().stream())
                .flatMap(List::stream)
                .anyMatch(OTHER_PROVIDER.asPredicate());
        return Optional.of(new Problem(
                mayBringItsOwn ? Level.WARNING : Level.FAILURE,
                name + " is not logged in, in the environment that its jobs get. " + remedy(keys, logIn)));
    }

    private String remedy(List<String> keys, String logIn) {
        String otherwise = ", or set " + keys.get(0) + " and list it in agent.env.";
        return confiner.isEnabled()
                ? misplacedKey(keys)
                                .map(key -> key + " Or run `sluice login`.")
                                .orElse("Run `sluice login`" + otherwise)
                        + whyNotTheOperators()
                : misplacedKey(keys).orElse(logIn + otherwise);
    }

    private Optional<String> misplacedKey(List<String> keys) {
        return keys.stream()
                .filter(key -> isSet(key) != program.env().contains(key))
                .findFirst()
                .map(key -> isSet(key)
                        ? key + " is set, but jobs get only the variables that are listed. Add it to agent.env, or to"
                                + " the `env` of the stage's own agent."
                        : key + " is listed in the agent's `env`, but isn't set.");
    }

    private String whyNotTheOperators() {
        Homes homes = new Homes(environment);
        Path folder = program.type() == AgentProgram.Type.CLAUDE ? homes.claude() : homes.codex();
        return Files.exists(folder.resolve(
                        LoginFiles.of(program.type()).orElseThrow().credentials()))
                ? " Your own login in " + folder + " isn't used: a job that refreshed a copy would log you out, and one"
                        + " that could write there could run code as you."
                : "";
    }

    private boolean isSet(String name) {
        return !environment.getOrDefault(name, "").isBlank();
    }

    private Said ask(String... arguments) {
        List<String> line = Stream.concat(Dialect.program(program).stream(), Stream.of(arguments))
                .toList();
        return run(
                empty -> Invocation.of(line, empty, PATIENCE).withEnvironment(program.env(), Map.of()),
                (run, exit) -> new Said(exit, Tail.of(run.stdout(), 1 << 20), run.tail(500)));
    }

    /** The command runs in an empty folder, so that no repository's settings count. */
    private <T> T run(Function<Path, Invocation> inFolder, BiFunction<Supervised, Exit, T> read) {
        try {
            Path folder = Files.createTempDirectory("sluice-login");
            Supervised run = new Supervised(folder);
            try {
                Path empty = Files.createDirectory(folder.resolve("empty"));
                Needs.Builder needs = confiner.needsOfProgram(Purpose.OPERATE, Dialect.commandLine(program, stage));
                Invocation hosted = Dialect.of(program.type()).hosted(inFolder.apply(empty), confiner, needs);
                Invocation command = new ModelAccess(confiner, environment).grant(program, stage, hosted, needs);
                return read.apply(run, confiner.run(run, command, needs));
            } finally {
                run.delete();
            }
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
