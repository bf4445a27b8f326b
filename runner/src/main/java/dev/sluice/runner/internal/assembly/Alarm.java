package dev.sluice.runner.internal.assembly;

import dev.sluice.port.Chat;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.agent.Words;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.engine.Engine;
import dev.sluice.runner.internal.engine.service.Breakdown;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the chats of trouble that keeps an alert from going through the outbox. Each hears of it once, until it is over. An
 * empty file, which most full disks still take, keeps the next tick from telling it again.
 */
public final class Alarm {
    private static final Logger LOG = LoggerFactory.getLogger(Alarm.class);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(5);
    private static final long LEAST_ROOM = 64 << 10;
    private static final String MARK = "alarm-";

    private final List<Project> projects;
    private final Path folder;
    private final Set<Path> told = new HashSet<>();
    private final Map<Path, Long> retryAtNanos = new HashMap<>();
    private boolean mayBeRaised = true;
    private boolean failing;

    /** The marks are kept in the state folder. */
    public Alarm(List<Project> projects, Path stateFolder) {
        this.projects = projects;
        this.folder = stateFolder;
    }

    /** Tells each chat that hasn't heard yet. No other call to the chats may be under way. */
    public void raise(Breakdown breakdown, Throwable failure) {
        mayBeRaised = true;
        for (Project project : projects.stream().filter(Project::enabled).toList()) {
            for (int place = 0; place < project.chats().size(); place++) {
                Path mark = folder.resolve(MARK + Words.of(breakdown) + "-" + project.name() + "-" + place);
                Long retryAt = retryAtNanos.get(mark);
                if (!told.contains(mark)
                        && !Files.exists(mark)
                        && (retryAt == null || System.nanoTime() - retryAt >= 0)) {
                    tell(project.chats().get(place), "[" + project.name() + "] " + breakdown.describe(failure), mark);
                }
            }
        }
    }

    /**
     * Raises the alarm or ends it, by how the engine's last turn went. A full disk counts even if the engine had nothing to
     * store, since a job whose output it refuses waits in silence.
     */
    void watch(Engine engine) {
        File disk = folder.toFile();
        Optional<SluiceException> failure = engine.storeFailure();
        if (failure.isEmpty() && disk.getUsableSpace() < LEAST_ROOM && disk.getTotalSpace() > 0) {
            failure = Optional.of(new SluiceException("the disk is full, at " + folder));
            if (!failing) {
                engine.announceStoreFailure(failure.get());
            }
        }
        failing = failure.isPresent();
        if (failure.isEmpty()) {
            standDown();
        } else if (!engine.isCallingAChat()) {
            raise(Breakdown.CANNOT_STORE, failure.get());
        }
    }

    /** The trouble is over, so the next is news again. */
    private void standDown() {
        if (mayBeRaised) {
            mayBeRaised = false;
            told.clear();
            retryAtNanos.clear();
            Disk.children(folder).stream()
                    .filter(file -> String.valueOf(file.getFileName()).startsWith(MARK))
                    .forEach(Disk::delete);
        }
    }

    private void tell(Chat chat, String text, Path mark) {
        try {
            chat.send(ProjectSecrets.of(projects, folder, System.getenv()).redact(text));
        } catch (Throwable e) {
            Duration wait = e instanceof ServiceException known
                    ? known.retryAfter().orElse(BETWEEN_ATTEMPTS)
                    : BETWEEN_ATTEMPTS;
            if (retryAtNanos.put(mark, System.nanoTime() + wait.toNanos()) == null) {
                LOG.warn(
                        "a chat couldn't be told: {}",
                        ProjectSecrets.of(projects, folder, System.getenv()).redact(e.toString()));
            }
            return;
        }
        told.add(mark);
        try {
            Files.createFile(mark);
        } catch (IOException e) {
            LOG.debug("the next process will repeat the alarm", e);
        }
    }
}
