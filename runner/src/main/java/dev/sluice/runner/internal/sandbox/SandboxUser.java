package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Who a job is inside its sandbox. Root's jobs appear as an ordinary user's, since tools expect root to have powers. */
record SandboxUser(String name, int user, int group) {
    private static final SandboxUser ORDINARY = new SandboxUser("sluice", 1000, 1000);

    static SandboxUser ofJobs() {
        return isRoot()
                ? ORDINARY
                : new SandboxUser(System.getProperty("user.name").replace("?", ORDINARY.name), own("uid"), own("gid"));
    }

    static boolean isRoot() {
        return own("uid") == 0;
    }

    List<String> arguments() {
        return List.of("--uid", Integer.toString(user), "--gid", Integer.toString(group));
    }

    /** Java and ssh take the home folder from this file, and a directory service can't be reached from inside. */
    String passwd(Path home) {
        return "%s:x:%s:%s::%s:/bin/sh\nnobody:x:65534:65534::/nonexistent:/bin/false\n"
                .formatted(name, user, group, home);
    }

    private static int own(String id) {
        try {
            return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:" + id);
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }
}
