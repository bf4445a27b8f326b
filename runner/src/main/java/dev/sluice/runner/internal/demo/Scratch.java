package dev.sluice.runner.internal.demo;

import com.samskivert.mustache.Mustache;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.process.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The demo's folder: a repository, the scripted agent and a configuration, all as a user would have them. */
public final class Scratch {
    private static final String PROPS = "scripted-agent.files/";

    private final Path folder;

    private Scratch(Path folder) {
        this.folder = folder;
    }

    /** Fills a folder that is empty or doesn't exist yet. */
    public static Scratch create(Path folder, WorkflowType workflow) throws IOException, InterruptedException {
        if (Files.exists(folder) && !isEmptyFolder(folder)) {
            throw new UsageException(folder + " isn't an empty folder. The demo needs one of its own.");
        }
        Scratch scratch = new Scratch(folder);
        Files.createDirectories(scratch.repository());
        scratch.write("agent.sh", "scripted-agent.sh");
        scratch.write(workflow.workflowName() + ".yaml", "sluice.yaml");
        Files.writeString(scratch.repository().resolve("README.md"), "# Shop\n");
        scratch.git("init", "--quiet", "--template=");
        scratch.git("symbolic-ref", "HEAD", "refs/heads/main");
        // A user who signs every commit shouldn't be asked for a passphrase by a demo.
        scratch.git("config", "commit.gpgsign", "false");
        scratch.git("add", "--force", "README.md");
        scratch.git("commit", "--quiet", "--message", "Start the shop");
        return scratch;
    }

    /** Adds source files whose change is worth reading, and has the agent work slowly enough to be followed. */
    public void prepareForWatching() throws IOException, InterruptedException {
        copy("shop/before/cart.js", repository().resolve("src/cart.js"));
        git("add", "--force", "src");
        git("commit", "--quiet", "--message", "Add the cart");
        for (String name : List.of("after/cart.js", "after/cart.test.js", "after/discounts.js", "summary.md")) {
            copy("shop/" + name, folder.resolve(PROPS + name));
        }
        Files.createFile(watched());
    }

    /** Has the agent work at full speed again. */
    public void hurry() throws IOException {
        Files.deleteIfExists(watched());
    }

    private Path watched() {
        return folder.resolve(PROPS + "watched");
    }

    private static void copy(String resource, Path file) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        try (InputStream in = Objects.requireNonNull(Scratch.class.getResourceAsStream(resource))) {
            Files.copy(in, file);
        }
    }

    private static boolean isEmptyFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findAny().isEmpty();
        }
    }

    public Path configuration() {
        return folder.resolve("sluice.yaml");
    }

    public String gitLog() throws IOException, InterruptedException {
        return git("log", "--format=%h %s", "--stat=80", "--no-color", "main");
    }

    private Path repository() {
        return folder.resolve("shop");
    }

    private void write(String resource, String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Scratch.class.getResourceAsStream(resource))) {
            Files.writeString(
                    folder.resolve(name),
                    Mustache.compiler()
                            .escapeHTML(false)
                            .compile(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                            .execute(Map.of(
                                    "repository", Invocation.quote(repository().toString()))));
        }
    }

    /** Runs git apart from the user's own settings, which might ask for a signature or point at another repository. */
    private String git(String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of("git", "-c", "user.name=Sluice demo", "-c", "user.email=demo@sluice.invalid"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(repository().toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (git.waitFor() != 0) {
            throw new SluiceException("git " + arguments[0] + " failed in " + repository() + ": " + output.strip());
        }
        return output;
    }
}
