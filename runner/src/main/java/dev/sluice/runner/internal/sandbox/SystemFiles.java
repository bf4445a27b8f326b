package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.stream.Stream;

/** The operating system as a job sees it. */
final class SystemFiles {
    private static final List<String> SHOWN = List.of(
            "/usr",
            "/bin",
            "/sbin",
            "/lib",
            "/lib32",
            "/lib64",
            "/etc",
            "/etc/resolv.conf",
            "/etc/localtime",
            "/nix/store",
            "/var/lib/ca-certificates",
            "/var/cache/fontconfig",
            "/sys/devices/system/cpu",
            "/sys/fs/cgroup");

    private SystemFiles() {}

    static void addTo(BoxView view) {
        SHOWN.forEach(path -> view.read(Path.of(path)));
        view.replace(Path.of("/proc"), "--proc");
        view.replace(Path.of("/dev"), "--dev");
        if (SandboxUser.isRoot()) {
            // Root could write the kernel's settings, even with no capability.
            view.replace(Path.of("/proc/sys"), "--ro-bind", "/proc/sys");
        }
    }

    /** Whether a path lies below one of the system's folders. */
    static boolean isWithin(Path path) {
        Path real = BoxView.real(path);
        return SHOWN.stream().map(Path::of).anyMatch(folder -> real.startsWith(folder) && !real.equals(folder));
    }

    /** Settings that not every user may read are the operator's own, such as a service's secrets, and no part of the system. */
    static Stream<Path> privateSettings() {
        return Stream.of("/etc", "/usr/local/etc").flatMap(folder -> privateIn(Path.of(folder), Integer.MAX_VALUE));
    }

    /** The files and folders, down to a depth, that this user can reach and others can't. */
    static Stream<Path> privateIn(Path path, int depth) {
        PosixFileAttributes file;
        try {
            file = Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException outOfReach) {
            return Stream.empty();
        }
        if (file.isSymbolicLink() || !(Files.isReadable(path) || (file.isDirectory() && Files.isExecutable(path)))) {
            return Stream.empty();
        }
        if (file.isOther() || !file.permissions().contains(PosixFilePermission.OTHERS_READ)) {
            return Stream.of(path);
        }
        return depth > 0 && Files.isReadable(path)
                ? Disk.children(path).stream().flatMap(child -> privateIn(child, depth - 1))
                : Stream.empty();
    }
}
