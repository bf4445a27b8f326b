package dev.sluice.runner.internal.local;

import dev.sluice.port.Check;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Box;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** All that is known of one commit's check, so that any process can go on with it. Whoever writes holds the checks' lock. */
record CheckFolder(Path path) {
    private static final int OUTPUT_BYTES = 8_000;
    private static final int SHOWN_BYTES = 32 * 1024;

    /** What is checked. */
    record Subject(String branch, String commit) {}

    /** The run that counts, and what it says. */
    record Result(CheckRun run, Check.State state) {}

    String name() {
        return path.getFileName().toString();
    }

    Subject subject() {
        List<String> words = Disk.readList(path.resolve("subject"));
        return new Subject(words.get(0), words.get(1));
    }

    Path checkout() {
        return path.resolve("checkout");
    }

    /** Asks for the first run, unless that was done. A run that a shutdown cut short says nothing, so it gets one more. */
    Result ask(Subject subject) {
        if (!Files.exists(path.resolve("subject"))) {
            Disk.replaceList(path.resolve("subject"), List.of(subject.branch(), subject.commit()));
        }
        CheckRun run = latest().orElseGet(() -> add(1));
        Optional<Exit> exit = run.process().exit();
        if (exit.isEmpty()) {
            return new Result(run, Check.State.PENDING);
        }
        if (exit.get().wasCutShort() && !run(run.number() - 1).wasCutShort()) {
            return again(run);
        }
        tidyAfter(run);
        return new Result(run, exit.get().succeeded() ? Check.State.PASSED : Check.State.FAILED);
    }

    /** Asks for the run after this one, which has ended. */
    Result again(CheckRun last) {
        tidyAfter(last);
        Disk.delete(run(last.number() - 1).folder());
        return new Result(add(last.number() + 1), Check.State.PENDING);
    }

    private void tidyAfter(CheckRun ended) {
        if (Files.exists(checkout())) {
            ended.process().stop();
            Box.of(ended.process()).empty();
            Disk.delete(checkout());
        }
    }

    Optional<CheckRun> latest() {
        return runs().stream().max(Comparator.comparingInt(CheckRun::number));
    }

    boolean hasPassed() {
        return latest().flatMap(run -> run.process().exit())
                .filter(Exit::succeeded)
                .isPresent();
    }

    /** The end of what the latest finished run printed, if it failed. */
    Optional<String> failure() {
        return latest().map(run -> run.process().exit().isPresent() ? run : run(run.number() - 1))
                .map(CheckRun::process)
                .filter(process ->
                        process.exit().filter(exit -> !exit.succeeded()).isPresent())
                .map(process -> output(process, OUTPUT_BYTES));
    }

    /** The end of what the latest run has printed so far, however it ends. */
    Optional<String> output() {
        return latest().map(run -> output(run.process(), SHOWN_BYTES));
    }

    private static String output(Supervised process, int bytes) {
        String printed = process.tail(bytes);
        return process.exit()
                .filter(exit -> !exit.succeeded())
                .map(exit -> (Box.of(process).explain(printed) + "\n\nThe check " + exit.describe() + ".").strip())
                .orElse(printed);
    }

    Optional<Instant> timeOf(String event) {
        return Disk.read(path.resolve(event)).map(Instant::parse);
    }

    void note(String event, Instant time) {
        Disk.replace(path.resolve(event), time.toString());
    }

    void forget(String event) {
        Disk.delete(path.resolve(event));
    }

    /** Ends the check too. */
    void delete() {
        runs().forEach(run -> run.process().delete());
        Disk.delete(path);
    }

    private List<CheckRun> runs() {
        return Disk.children(path).stream()
                .filter(child ->
                        Character.isDigit(child.getFileName().toString().charAt(0)))
                .map(CheckRun::new)
                .toList();
    }

    private CheckRun run(int number) {
        return new CheckRun(path.resolve(Integer.toString(number)));
    }

    private CheckRun add(int number) {
        Disk.makeFolder(run(number).folder());
        return run(number);
    }
}
