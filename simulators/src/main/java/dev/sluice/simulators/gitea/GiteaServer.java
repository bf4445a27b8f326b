package dev.sluice.simulators.gitea;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The real Gitea, on loopback and under a sub-path. The tests of one JVM share it, and it ends with them, however they end. */
public final class GiteaServer {
    static final String PASSWORD = "made-up-password";

    private static final String SETTINGS = """
            WORK_PATH = %1$s
            [server]
            HTTP_ADDR = 127.0.0.1
            HTTP_PORT = %2$d
            ROOT_URL = http://127.0.0.1:%2$d/git/
            LOCAL_ROOT_URL = http://127.0.0.1:%2$d/git/
            USE_SUB_URL_PATH = true
            DISABLE_SSH = true
            OFFLINE_MODE = true
            LFS_START_SERVER = true
            [database]
            DB_TYPE = sqlite3
            SQLITE_JOURNAL_MODE = WAL
            SQLITE_TIMEOUT = 20000
            [security]
            INSTALL_LOCK = true
            PASSWORD_HASH_ALGO = pbkdf2$1$16
            [actions]
            ENABLED = false
            [picture]
            DISABLE_GRAVATAR = true
            [indexer]
            ISSUE_INDEXER_TYPE = db
            [cron.update_checker]
            ENABLED = false
            [webhook]
            ALLOWED_HOST_LIST = loopback
            [log]
            LEVEL = warn
            """;

    /** Serves until its input closes, which it does when the JVM is gone. */
    private static final String SERVE = """
            gitea="$1 --config $HOME/app.ini"
            $gitea migrate && $gitea admin user create --admin --username root-user --password "$2" \\
                --email root@example.com --must-change-password=false || exit
            exec 3<&0
            $gitea web &
            server=$!
            (read -r never <&3; kill -9 $server) &
            wait $server
            read -r never
            rm -rf "$HOME"
            """;

    private static final List<String> SLUICES_SCOPES =
            List.of("write:repository", "write:issue", "read:user", "read:organization");

    private static @Nullable GiteaServer shared;

    private final AtomicInteger names = new AtomicInteger();
    private final URI endpoint;
    private final Path folder;
    private final Process process;
    private final GiteaUser admin;

    private GiteaServer(Path program) throws IOException {
        folder = Files.createTempDirectory("gitea");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            endpoint = URI.create("http://127.0.0.1:" + free.getLocalPort() + "/git");
        }
        Files.writeString(folder.resolve("app.ini"), SETTINGS.formatted(folder, endpoint.getPort()));
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", SERVE, "sh", program.toString(), PASSWORD)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("HOME", folder.toString(), "USER", "gitea"));
        // Gitea refuses to run as root.
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            Files.setAttribute(folder, "unix:uid", 65_534);
            Files.setAttribute(folder.resolve("app.ini"), "unix:uid", 65_534);
            builder.command().addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        process = builder.start();
        awaitStart();
        admin = GiteaUser.signIn(endpoint, "root-user", List.of("all"));
    }

    /** Without the program, the test is skipped, except in CI, where it fails. */
    public static synchronized GiteaServer shared() {
        if (shared == null) {
            Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                    .map(entry -> Path.of(entry, "gitea"))
                    .filter(Files::isExecutable)
                    .findFirst();
            if ("true".equals(System.getenv("CI"))) {
                assertThat(program).as("gitea on the PATH").isPresent();
            }
            assumeTrue(program.isPresent(), "gitea isn't on the PATH");
            try {
                shared = new GiteaServer(program.orElseThrow());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public URI endpoint() {
        return endpoint;
    }

    public GiteaUser admin() {
        return admin;
    }

    /** A new account, whose login begins with this word. Its token may do anything. */
    public GiteaUser person(String role) {
        return account(role, List.of("all"));
    }

    /** A new account, whose token has the scopes that the manual asks for. */
    public GiteaUser bot() {
        return account("sluice", SLUICES_SCOPES);
    }

    public GiteaUser account(String role, List<String> scopes) {
        String login = unique(role);
        admin.post(
                "/admin/users",
                Map.of(
                        "username",
                        login,
                        "email",
                        login + "@example.com",
                        "password",
                        PASSWORD,
                        "must_change_password",
                        false));
        return GiteaUser.signIn(endpoint, login, scopes);
    }

    public String unique(String word) {
        return word + names.incrementAndGet();
    }

    /** Where the server keeps the content of an LFS object. */
    public Path lfsObject(String oid) {
        return folder.resolve("data/lfs/" + oid.substring(0, 2) + "/" + oid.substring(2, 4) + "/" + oid.substring(4));
    }

    private void awaitStart() throws IOException {
        Instant deadline = Instant.now().plusSeconds(120);
        while (!GiteaUser.isAnswering(endpoint)) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                process.getOutputStream().close();
                throw new IllegalStateException("Gitea didn't start: " + Files.readString(folder.resolve("output")));
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }
}
