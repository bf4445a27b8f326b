package dev.sluice.runner.internal.local;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The output of checks whose folders are gone, for whoever looks at a change after its merge. */
record KeptOutput(Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(KeptOutput.class);

    /** As long as a job's folder. */
    private static final Duration LIFE = Duration.ofDays(14);

    /** A failure only costs the copy: deleting the check may be what frees a full disk. */
    void keep(CheckFolder check) {
        try {
            long oldest = System.currentTimeMillis() - LIFE.toMillis();
            Disk.children(folder).stream()
                    .filter(file -> file.toFile().lastModified() < oldest)
                    .forEach(Disk::delete);
            check.output()
                    .filter(output -> !output.isEmpty())
                    .ifPresent(output -> Disk.write(folder.resolve(check.name()), output));
        } catch (ServiceException e) {
            LOG.warn("The output of the check {} wasn't kept: {}", check.name(), e.getMessage());
        }
    }

    Optional<String> read(CheckFolder check) {
        return Disk.read(folder.resolve(check.name()));
    }
}
