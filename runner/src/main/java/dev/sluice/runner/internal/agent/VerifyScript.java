package dev.sluice.runner.internal.agent;

import dev.sluice.runner.Verify;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Locale;

/**
 * The deploy watch's command, as a script with a plain name. A permission rule can name that exactly, whatever pipes and
 * quotes the command holds.
 */
public final class VerifyScript {
    static final String NAME = "sluice-verify";

    private static final String SCRIPT = """
            #!/bin/sh
            export SLUICE_TICKET=%s SLUICE_MERGE_SHA=%s
            if [ -e "$0.ran" ]; then sleep %s; else : >"$0.ran"; fi
            exec /bin/sh -c %s
            """;

    private VerifyScript() {}

    /** Each run but the first begins by waiting out the interval, since the agent may run nothing else to wait. */
    public static Path install(Path directory, Verify verify, String ticket, String mergeCommit) throws IOException {
        Path script = directory.resolve(NAME);
        String text = SCRIPT.formatted(
                Invocation.quote(ticket),
                Invocation.quote(mergeCommit),
                seconds(verify.interval()),
                Invocation.quote(verify.command()));
        Disk.replace(script, text);
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        return script;
    }

    /** A shell command that runs the installed script until it succeeds. */
    public static String untilItPasses() {
        return "until ./" + NAME + " 2>&1; do [ -x " + NAME + " ] || exit; done";
    }

    private static String seconds(Duration interval) {
        return String.format(Locale.ROOT, "%.3f", Math.max(1, interval.toMillis()) / 1000.0);
    }
}
