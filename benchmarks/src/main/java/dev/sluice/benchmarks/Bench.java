package dev.sluice.benchmarks;

import dev.sluice.Sluice;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A scratch folder with a small repository, an instant agent and a configuration, in which the real launcher is run. */
final class Bench implements AutoCloseable {
    static final int SLOTS = 8;
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private static final String LAUNCHER = System.getProperty("launcher");

    /** The longest wait, for the lifecycle's line of 300, takes ten minutes on two slow cores. */
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private static final int FILES = 50;

    private final Path folder = Files.createTempDirectory("sluice-benchmark");
    private final List<Process> started = new ArrayList<>();

    /** @param settings the configuration's top-level lines */
    Bench(String settings, String board) throws IOException, InterruptedException {
        this(settings, board, "enabled: true");
    }

    /** @param sandbox keys of the project's sandbox, in which the agent may write its marks */
    Bench(String settings, String board, String sandbox) throws IOException, InterruptedException {
        this(settings, board, sandbox, SLOTS);
    }

    Bench(String settings, String board, String sandbox, int slots) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("sluice.yaml"), """
                %s
                maxWorkers: %d
                projects:
                  shop:
                    repo: ./repo.git
                    base: main
                    workers: {slots: %d}
                    agent: {type: command, command: [sh, ./agent.sh]}
                    board: %s
                    sandbox: {write: [.], %s}
                """.formatted(settings, slots, slots, board, sandbox));
        Files.createDirectory(folder.resolve("marks"));
        install("agent.sh");
        createRepository();
    }

    static Bench local() throws IOException, InterruptedException {
        return new Bench("", "{type: local}");
    }

    Path state() {
        return folder.resolve(".sluice");
    }

    Path repository() {
        return folder.resolve("repo.git");
    }

    /** Adds a line to the project's settings. */
    void configure(String line) throws IOException {
        Files.writeString(folder.resolve("sluice.yaml"), line.indent(4), StandardOpenOption.APPEND);
    }

    /** Puts cards on the local board, without starting a command for each. */
    void add(int tickets, WorkflowType workflow) {
        Project project = Project.builder()
                .name("shop")
                .workflow(workflow)
                .repo(repository().toString())
                .build();
        try (Sluice sluice = Sluice.builder().state(state()).project(project).build()) {
            for (int ticket = 1; ticket <= tickets; ticket++) {
                sluice.localBoard("shop")
                        .add(CardEdit.builder().title("Task " + ticket).build());
            }
        }
    }

    void install(String script) throws IOException {
        try (InputStream text = Objects.requireNonNull(Bench.class.getResourceAsStream(script))) {
            Files.copy(text, folder.resolve(script));
        }
    }

    /** Runs a command of Sluice to its end, and returns the seconds that it took. */
    double sluice(String... arguments) throws IOException, InterruptedException {
        return time(Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toArray(String[]::new));
    }

    double time(String... command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        if (start(command).waitFor() != 0) {
            throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output());
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Starts {@code sluice run}, which lasts until this is closed. */
    Process serve() throws Exception {
        Process daemon = start(LAUNCHER, "run");
        await("the start", () -> output().contains("Sluice is running"));
        return daemon;
    }

    /** Starts {@code sluice worker}, which lasts until this is closed. */
    Process work(String name, int slots) throws Exception {
        Path log = folder.resolve(name + ".log");
        Process worker = start(
                log,
                LAUNCHER,
                "worker",
                "--slots",
                Integer.toString(slots),
                "--state",
                state().resolve(name).toString());
        await(name, () -> Files.readString(log).contains(" is running"));
        return worker;
    }

    /** Has each agent call last this long, and print a line every two seconds. */
    void slowAgentsTo(int seconds) throws IOException {
        Files.writeString(folder.resolve("seconds"), seconds + "\n");
    }

    /** When each agent call so far {@code began} or {@code ended}, oldest first. */
    List<Instant> marks(String moment) throws IOException {
        try (Stream<Path> marks = Files.list(folder.resolve("marks"))) {
            return marks.filter(mark -> mark.toString().endsWith("." + moment))
                    .map(mark -> Instant.ofEpochMilli(mark.toFile().lastModified()))
                    .sorted()
                    .toList();
        }
    }

    /** What the latest command has printed. */
    String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    /** When an agent call {@code began} or {@code ended}. */
    Instant mark(String ticket, String stage, String moment) throws IOException {
        return Files.getLastModifiedTime(folder.resolve("marks").resolve(ticket + "-" + stage + "." + moment))
                .toInstant();
    }

    Connection database() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + state().resolve("sluice.db"));
    }

    long tickets(String state) throws SQLException {
        try (Connection database = database()) {
            return number(database, "SELECT count(*) FROM ticket WHERE upper(state) = '" + state + "'");
        }
    }

    void expect(int count, String state) throws SQLException {
        if (tickets(state) != count) {
            throw new IllegalStateException(tickets(state) + " tickets are " + state + ", not " + count);
        }
    }

    static long number(Connection database, String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("gave up waiting for " + what + ":\n" + output());
            }
            Thread.sleep(100);
        }
    }

    private Process start(String... command) throws IOException {
        return start(folder.resolve("output"), command);
    }

    private Process start(Path output, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        started.add(process);
        return process;
    }

    private void createRepository() throws IOException, InterruptedException {
        Path seed = Files.createDirectory(folder.resolve("seed"));
        Files.writeString(seed.resolve("AGENTS.md"), "Keep changes small.\n");
        for (int file = 1; file < FILES; file++) {
            Files.writeString(seed.resolve("file-" + file + ".txt"), ("A line of file " + file + ".\n").repeat(100));
        }
        time("sh", "-ec", """
                git -C seed init -q -b main
                git -C seed add -A
                git -C seed -c user.name=Seed -c user.email=seed@localhost commit -q -m Seed
                git clone -q --bare seed repo.git
                """);
    }

    @Override
    public void close() throws IOException {
        // Workers go first, since a drain waits for the engine to take their results.
        for (Process process : started) {
            process.destroy();
            process.onExit().join();
        }
        delete(folder);
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
