package dev.sluice.runner.internal.process;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command that runs at most once, under a supervisor that outlives the runner. All its state is in its folder, so any
 * process can adopt it. A failure of the disk, or an interrupt, is a {@link ServiceException} that may pass.
 */
public record Supervised(Path folder) {
    private static final Pattern RESULT =
            Pattern.compile("(exited|lingered|deadline|stalled|stopped|disk_full|missing|no_sandbox) (\\d{1,3})\\s*");
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int LONGEST_PAUSE_MILLIS = 50;

    public Supervised {
        folder = folder.toAbsolutePath();
    }

    /** The command's standard input, if this file exists when it is launched. */
    public Path stdin() {
        return folder.resolve("stdin");
    }

    public Path stdout() {
        return folder.resolve("stdout");
    }

    public Path stderr() {
        return folder.resolve("stderr");
    }

    /**
     * Starts the command unless the folder is claimed, and returns once it is.
     *
     * @param onEnd called on another thread when a command that this call started has ended
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the callback.
    public void launch(Invocation command, Runnable onEnd) {
        if (wasLaunched()) {
            return;
        }
        try {
            Files.createDirectories(folder);
            Process supervisor = Launcher.run(folder, command);
            supervisor.onExit().thenRun(onEnd);
            pauseUntil(() -> wasLaunched() || !supervisor.isAlive());
            if (!wasLaunched()) {
                throw new IOException("its supervisor failed: " + Tail.of(folder.resolve(Launcher.LOG), 500));
            }
        } catch (IOException e) {
            throw failure("start", e);
        }
    }

    /** Launches or adopts the command, and waits for its end. */
    public Exit run(Invocation command) {
        launch(command, () -> {});
        return await();
    }

    /** Like {@link #run(Command)}, but stops the command as soon as it is no longer wanted. */
    public Exit run(Invocation command, BooleanSupplier wanted) {
        launch(command, () -> {});
        pauseUntil(() -> !wasLaunched() || exit().isPresent() || !wanted.getAsBoolean());
        if (!wanted.getAsBoolean()) {
            stop();
        }
        return await();
    }

    public boolean wasLaunched() {
        return Files.isSymbolicLink(folder.resolve("claim"));
    }

    /** Empty before the launch and while it runs. It only looks, and starts no process. */
    public Optional<Exit> exit() {
        try {
            Optional<Exit> result = result();
            if (result.isPresent() || !wasLaunched() || claim().supervisor().isPresent()) {
                return result;
            }
            // The supervisor may have finished between the two looks.
            return Optional.of(result().orElse(new Exit(Exit.Cause.VANISHED, -1)));
        } catch (NoSuchFileException deletedMeanwhile) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("look at", e);
        }
    }

    /** Waits until the command has ended and none of its processes is left. */
    public Exit await() {
        pauseUntil(() -> !wasLaunched() || exit().isPresent());
        Exit exit = exit().orElse(new Exit(Exit.Cause.VANISHED, -1));
        stop();
        return exit;
    }

    /** Ends every process of the command, even if its supervisor vanished, and waits. None can be launched afterwards. */
    public void stop() {
        try {
            if (!Files.isDirectory(folder) || result().isPresent()) {
                return;
            }
            if (claimForNobody()) {
                Disk.replace(folder.resolve("result"), "stopped 0\n");
            } else {
                endTree(claim());
            }
        } catch (IOException e) {
            throw failure("stop", e);
        }
    }

    /** The end of each of the command's two output streams, up to so many bytes each. */
    public String tail(int bytes) {
        return (Tail.of(stdout(), bytes) + "\n" + Tail.of(stderr(), bytes)).strip();
    }

    /** Stops the command and deletes its folder. */
    public void delete() {
        stop();
        Disk.delete(folder);
    }

    private boolean claimForNobody() throws IOException {
        if (wasLaunched()) {
            return false;
        }
        try {
            Files.createSymbolicLink(folder.resolve("claim"), Path.of("0 " + UUID.randomUUID()));
            return true;
        } catch (FileAlreadyExistsException launchedMeanwhile) {
            return false;
        }
    }

    private void endTree(Launch claim) throws IOException {
        Process stopper = Launcher.stop(folder, claim.token());
        pauseUntil(() -> !stopper.isAlive());
        long giveUp = System.nanoTime() + PATIENCE.toNanos();
        pauseUntil(() -> claim.supervisor().isEmpty() || System.nanoTime() - giveUp > 0);
        claim.supervisor().ifPresent(ProcessHandle::destroyForcibly);
    }

    /** A result that a power cut left unwritten is no result. */
    private Optional<Exit> result() {
        Matcher result = RESULT.matcher(Tail.of(folder.resolve("result"), 100));
        return result.matches()
                ? Optional.of(new Exit(
                        Exit.Cause.valueOf(result.group(1).toUpperCase(Locale.ROOT)),
                        Integer.parseInt(result.group(2))))
                : Optional.empty();
    }

    private Launch claim() throws IOException {
        String[] words =
                Files.readSymbolicLink(folder.resolve("claim")).toString().split(" ", 2);
        return new Launch(Long.parseLong(words[0]), words[1]);
    }

    private record Launch(long pid, String token) {
        /** Neither a zombie nor a later process with the same id has the token among its arguments. */
        Optional<ProcessHandle> supervisor() {
            return ProcessHandle.of(pid)
                    .filter(process -> process.info().commandLine().orElse("").contains(token));
        }
    }

    private void pauseUntil(BooleanSupplier condition) {
        try {
            for (int millis = 1; !condition.getAsBoolean(); millis = Math.min(millis + 1, LONGEST_PAUSE_MILLIS)) {
                Thread.sleep(millis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("wait for", e);
        }
    }

    private ServiceException failure(String verb, Exception cause) {
        return new ServiceException(
                ServiceException.Kind.UNAVAILABLE, "can't " + verb + " the command in " + folder + ": " + cause, cause);
    }
}
