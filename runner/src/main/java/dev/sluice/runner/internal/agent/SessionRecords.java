package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Box;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** Finds the records that an agent program kept of an ended call: in its sandbox's home, or else in the operator's. */
record SessionRecords(Homes homes, boolean confined) {
    /** A job can leave a sparse file of any size, which would take hours to read. */
    private static final long LARGEST_BYTES = 1L << 30;

    static SessionRecords of(Supervised run) {
        Box box = Box.of(run);
        if (!box.exists()) {
            return new SessionRecords(Homes.ofRunner(), false);
        }
        Path home = Folders.real(box.folder()).resolve(box.home().getFileName());
        return new SessionRecords(new Homes(Map.of("HOME", home.toString())), true);
    }

    /** The wanted files. In a sandbox's home, where the job may have left anything, no link is followed. */
    List<Path> find(Path folder, int depth, BiPredicate<String, BasicFileAttributes> wanted) {
        if (!confined) {
            return Folders.find(folder, depth, wanted);
        }
        if (!Disk.isFolder(folder) || !Folders.real(folder).equals(folder)) {
            return List.of();
        }
        return Folders.findWithoutLinks(folder, depth, wanted.and((name, file) -> file.size() <= LARGEST_BYTES))
                .stream()
                .filter(Files::isReadable)
                .toList();
    }
}
