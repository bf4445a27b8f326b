package dev.sluice.runner.internal.local;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Purpose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts the runs of a project's check command whose turn has come, each in a fresh checkout. */
record CheckLauncher(CheckCommand command, Duration deadline, Repository repository, CheckQueue queue) {
    /** The caller holds the checks' lock. The queue's isn't held during a checkout, which may be slow. */
    void launchDue() {
        for (CheckRun run : queue.look().due()) {
            command.confiner().requireWorking();
            Invocation check = prepare(run);
            if (!queue.start(run, () -> run.process().launch(check, () -> {}))) {
                return;
            }
        }
    }

    /** A commit that can't be checked out fails its own check, rather than every read of the forge. */
    private Invocation prepare(CheckRun run) {
        CheckFolder.Subject subject = run.check().subject();
        try {
            Map<String, String> variables =
                    Map.of("CI", "true", "SLUICE_BRANCH", subject.branch(), "SLUICE_COMMIT", subject.commit());
            Path files = checkOut(run, subject);
            Confiner confiner = command.confiner();
            return confiner.confine(
                    run.process(),
                    Invocation.shell(command.script(), files, deadline).withEnvironment(List.of(), variables),
                    confiner.needsOfScript(Purpose.CHECK, command.script(), files)
                            .build());
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            return Invocation.shell(
                    "printf %s " + Invocation.quote(String.valueOf(e.getMessage())) + "; exit 1",
                    run.folder(),
                    deadline);
        }
    }

    /** A run that lost its turn during a slow checkout keeps the files for its next. */
    private Path checkOut(CheckRun run, CheckFolder.Subject subject) {
        Path record = run.folder().resolve("checked-out");
        Optional<Path> earlier = Disk.read(record).map(run.check().path()::resolve);
        return earlier.filter(Files::isDirectory).orElseGet(() -> {
            Path files = repository.checkOut(
                    subject.branch(), subject.commit(), run.check().checkout());
            Disk.replace(record, run.check().path().relativize(files).toString());
            return files;
        });
    }
}
