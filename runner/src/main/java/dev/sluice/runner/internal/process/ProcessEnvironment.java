package dev.sluice.runner.internal.process;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a supervised command may see of the runner's environment, and how its program is found. */
public final class ProcessEnvironment {
    /** The variables that name the certificates which tools trust. */
    public static final List<String> CERTIFICATES = List.of(
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "NODE_EXTRA_CA_CERTS",
            "GIT_SSL_CAINFO",
            "CURL_CA_BUNDLE",
            "REQUESTS_CA_BUNDLE",
            "PIP_CERT");

    private static final Set<String> SAFE = Set.of(
            "PATH",
            "HOME",
            "USER",
            "LOGNAME",
            "SHELL",
            "TERM",
            "TMPDIR",
            "TZ",
            "LANG",
            "LANGUAGE",
            "XDG_CONFIG_HOME",
            "XDG_CACHE_HOME",
            "XDG_DATA_HOME",
            "XDG_STATE_HOME",
            "JAVA_HOME",
            "RUSTUP_HOME",
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "LC_ALL",
            "LC_COLLATE",
            "LC_CTYPE",
            "LC_MESSAGES",
            "LC_MONETARY",
            "LC_NUMERIC",
            "LC_TIME");

    private ProcessEnvironment() {}

    /** Whether every command gets the variable. These say where things are; none holds a credential. */
    static boolean isSafe(String name) {
        return SAFE.contains(name) || CERTIFICATES.contains(name);
    }

    /** Whether this process is the command that a supervisor runs after its job. */
    public static boolean followsAJob() {
        return System.getenv("SLUICE_AFTER_JOB") != null;
    }

    /** The executable file that a shell would run for this name or path. */
    public static Optional<Path> findProgram(String program) {
        Stream<File> candidates = program.contains("/")
                ? Stream.of(new File(program))
                : Arrays.stream(System.getenv()
                                .getOrDefault("PATH", "/usr/bin:/bin")
                                .split(":", -1))
                        .map(folder -> new File(folder.isEmpty() ? "." : folder, program));
        return candidates
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .map(File::toPath);
    }
}
