package dev.sluice.runner.internal.sandbox;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Supervised;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of one command's sandbox. What the command may write, it may have filled with links and pipes. */
public record Box(Path folder) {
    /** Where the command finds {@link #out()}. */
    public static final Path OUT = Path.of("/run/answer");

    private static final Logger LOG = LoggerFactory.getLogger(Box.class);
    private static final Pattern REFUSED =
            Pattern.compile("(?i)connection refused|ECONNREFUSED|(couldn't|could not|failed to|unable to) connect");

    public static Box of(Supervised run) {
        return new Box(run.folder().resolve("sandbox"));
    }

    /** Whether the command was confined, whatever the configuration says by now. */
    public boolean exists() {
        return Disk.isFolder(folder);
    }

    public Path home() {
        return folder.resolve("home");
    }

    Path temporary() {
        return folder.resolve("tmp");
    }

    /** Takes the files that the command hands back. */
    Path out() {
        return folder.resolve("out");
    }

    /** Holds the scripts and the proxy's socket, which the command can use but not change. */
    Path run() {
        return folder.resolve("run");
    }

    /** An empty file or folder, to stand in for this one. */
    Path blankFor(Path path) {
        return run().resolve(Files.isDirectory(path) ? "blank-folder" : "blank-file");
    }

    /** Moves a plain file that the ended command handed back to the folder that holds its output. */
    public void bringOut(String name) {
        Path file = out().resolve(name);
        if (Disk.isFolder(out())
                && Disk.open(out())
                && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && Files.isReadable(file)) {
            Disk.move(file, folder.resolveSibling(name));
        }
    }

    /** A failed command's output, with what its sandbox may have to do with it. A job's own loopback can't say why it refuses. */
    public String explain(String output) {
        return Files.exists(run().resolve("wanted")) && REFUSED.matcher(output).find()
                ? output + "\n\nThe sandbox has a loopback of its own. To reach a server on this machine, add"
                        + " localhost:PORT to sandbox.hosts."
                : output;
    }

    /** Deletes what the ended command wrote. A failure mustn't hold its result up. */
    public void empty() {
        try {
            List.of(home(), temporary(), out()).forEach(Disk::delete);
        } catch (ServiceException e) {
            LOG.warn("{} can't be emptied: {}", folder, e.getMessage());
        }
    }
}
