package dev.sluice.runner.internal.cli;

import com.samskivert.mustache.Mustache;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.sandbox.Bubblewrap;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Write a commented sluice.yaml at the top of the current repository.")
final class InitCommand extends Subcommand {
    @Option(names = "--workflow", paramLabel = "W", description = "pipeline (the default) or lifecycle.")
    WorkflowType workflow = WorkflowType.PIPELINE;

    @Option(names = "--agent", paramLabel = "A", description = "claude (the default) or codex.")
    Preset agent = Preset.CLAUDE;

    /** An agent that needs no command, and the cap that it can be held to. */
    enum Preset {
        CLAUDE("usdPerDay: 20"),
        CODEX("tokensPerDay: 20000000");

        private final String dailyBudget;

        Preset(String dailyBudget) {
            this.dailyBudget = dailyBudget;
        }
    }

    @Override
    int execute() throws IOException, InterruptedException {
        Optional<Path> root = git("rev-parse", "--show-toplevel").map(Path::of);
        Path file = place(root);
        if (Files.exists(file)) {
            throw new SluiceException(file + " already exists, and was left as it is");
        }
        Path repository = root.orElseThrow(() -> new UsageException(terminal().folder()
                + " isn't in a git repository. Run `sluice init` in the one that agents should work on."));
        Optional<String> noSandbox = Bubblewrap.problem(Sandbox.Network.PRIVATE);
        boolean unconfined = noSandbox.isPresent() && acceptsNoSandbox(noSandbox.orElseThrow());
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, configuration(file, repository, unconfined), StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new SluiceException(e.getFile() + " already exists, and was left as it is", e);
        }
        out().println("Wrote " + file + ", with the agent " + Words.of(agent) + " and a budget of " + agent.dailyBudget
                + ".");
        if (git("rev-parse", "--verify", "--quiet", "HEAD").isEmpty()) {
            out().println(
                            "The repository has no commit yet. Make one first, so that agents have something to branch from.");
        }
        boolean needsLogin =
                !unconfined && !hasLogin(file, noSandbox.isEmpty() && terminal().hasPerson());
        out().println("Next:");
        if (needsLogin) {
            out().println("  sluice login            log the agent in, or list its key in agent.env");
        }
        out().println("""
                  sluice doctor           check the set-up
                  sluice add "A task"     put a card on the board
                  sluice run              let agents work on it
                """.stripTrailing());
        return ExitCode.OK;
    }

    /** The repository's top folder, where commands find it from every other, unless the way there has one already. */
    private Path place(Optional<Path> root) throws IOException {
        if (namesConfig() || root.isEmpty()) {
            return terminal().resolve(configFile);
        }
        search().stateFolderAround().ifPresent(state -> {
            throw new UsageException(
                    "this folder is part of Sluice's state, " + state + ". Run `sluice init` in your own checkout.");
        });
        return Stream.iterate(
                        terminal().folder().toRealPath(),
                        folder -> folder != null && folder.startsWith(root.get()),
                        Path::getParent)
                .map(folder -> folder.resolve(configFile))
                .filter(Files::exists)
                .findFirst()
                .orElse(root.get().resolve(configFile));
    }

    private boolean hasLogin(Path file, boolean mayAsk) throws IOException, InterruptedException {
        Config config = Setup.load(terminal(), file, projectName, false).config();
        Project project = config.projects().get(0);
        List<AgentProgram> lacking =
                LoginCommand.lacking(project, config.state(), terminal().environment());
        if (lacking.isEmpty()) {
            return true;
        }
        String question =
                "Sandboxed jobs can't use your own login to " + Words.of(agent) + ". Make one for Sluice now?";
        return mayAsk
                && terminal().confirm(question)
                && LoginCommand.logIn(terminal(), project, config.state(), lacking, List.of());
    }

    /** Only a person can accept the risk, so a script that runs this never does. */
    private boolean acceptsNoSandbox(String problem) throws IOException {
        out().println("No job will run, since the sandbox can't start: " + problem + "\n");
        if (!terminal().hasPerson()) {
            out().println(Bubblewrap.WAY_OUT + "\n");
            return false;
        }
        out().println("""
                Without the sandbox, agents run with your user's rights. Whoever can write a ticket, or any text that an agent
                reads, can then take your SSH keys, your logins and Sluice's tokens, change your files, and merge unreviewed code.""");
        return terminal().confirm("Write `sandbox: {enabled: false}`?");
    }

    private String configuration(Path file, Path repository, boolean unconfined) throws IOException {
        String relative = Objects.requireNonNull(file.getParent())
                .toRealPath()
                .relativize(repository.toRealPath())
                .toString();
        Map<String, Object> values = Map.of(
                "name",
                quoted(projectName.orElseGet(() -> nameFor(repository))),
                "repo",
                relative.isEmpty() ? "." : quoted(relative.startsWith("..") ? relative : "./" + relative),
                "workflow",
                Words.of(workflow),
                "lifecycle",
                workflow == WorkflowType.LIFECYCLE,
                "agent",
                Words.of(agent),
                "otherAgent",
                Words.of(agent == Preset.CLAUDE ? Preset.CODEX : Preset.CLAUDE),
                "unconfined",
                unconfined,
                "budget",
                agent.dailyBudget);
        try (InputStream template =
                Objects.requireNonNull(InitCommand.class.getResourceAsStream("sluice.yaml.mustache"))) {
            return Mustache.compiler()
                    .escapeHTML(false)
                    .compile(new String(template.readAllBytes(), StandardCharsets.UTF_8))
                    .execute(values);
        }
    }

    private static String nameFor(Path repository) {
        String name = String.valueOf(repository.getFileName())
                .replaceAll("[^\\p{L}\\p{N}._-]+", "-")
                .replaceAll("^[._-]+", "");
        return name.isEmpty() || name.length() > 64 ? "project" : name;
    }

    private static String quoted(String text) {
        return text.matches("[\\p{L}\\p{N}._/-]+") ? text : "'" + text.replace("'", "''") + "'";
    }

    /** What git printed, if it succeeded. */
    private Optional<String> git(String... arguments) throws InterruptedException {
        try {
            Process git = new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments))
                            .toList())
                    .directory(terminal().folder().toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return git.waitFor() == 0 ? Optional.of(output) : Optional.empty();
        } catch (IOException e) {
            throw new SluiceException("can't run git. Install it, or put it on the PATH.", e);
        }
    }
}
