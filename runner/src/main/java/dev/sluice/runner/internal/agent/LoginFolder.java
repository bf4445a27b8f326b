package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.sandbox.Needs;
import dev.sluice.runner.internal.sandbox.Purpose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One program's login of Sluice's own. A refresh token works once, so all jobs share the folder that holds the live
 * credentials and their locks. The program loads nothing else from there, and whatever else a job leaves is deleted.
 */
final class LoginFolder {
    /** Where a job finds the shared folder in its home. */
    private static final String PLACE = ".sluice-login";

    /** Claude keeps the key of a Console login among its settings, and never replaces it. */
    private static final String CLAUDE_STATE = ".claude.json";

    private static final String CONSOLE_KEY = "primaryApiKey";
    private static final Duration LONGEST_REFRESH = Duration.ofMinutes(2);
    private static final int MOST_FORMER_TOKENS = 60;

    /** So that one job can't push the former tokens out with many made-up ones. */
    private static final int MOST_PRESENT_TOKENS = 12;

    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");
    private static final Logger LOG = LoggerFactory.getLogger(LoginFolder.class);

    private final LoginFiles files;
    private final Path root;
    private final Path shared;

    /** Reads and writes nothing yet. */
    LoginFolder(Path sandboxFolder, LoginFiles files) {
        this.files = files;
        this.root = sandboxFolder.resolve("login");
        this.shared = root.resolve(Words.of(files));
    }

    /** Holds the shared folder. No job sees the rest of it. */
    Path root() {
        return root;
    }

    Path credentials() {
        return shared.resolve(files.credentials());
    }

    private Path consoleKey() {
        return root.resolve(Words.of(files) + ".key");
    }

    /** The tokens that the login has had. */
    Path history() {
        return root.resolve(Words.of(files) + ".tokens");
    }

    boolean hasLogin() {
        return Files.isRegularFile(credentials(), LinkOption.NOFOLLOW_LINKS);
    }

    /** The present tokens, and then the former ones, the latest first. */
    List<String> tokens() {
        return Stream.concat(
                        Stream.of(credentials(), consoleKey())
                                .map(Tokens::read)
                                .flatMap(Tokens::in)
                                .limit(MOST_PRESENT_TOKENS),
                        Disk.readList(history()).stream())
                .distinct()
                .toList();
    }

    /** Makes the folders, for their owner alone. A job may have changed the shared one's mode. */
    void open() {
        try {
            for (Path folder : List.of(root, shared)) {
                Files.createDirectories(folder);
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    /** Adds the login to a job's sandbox, and returns the command that will find it. */
    Invocation lend(Invocation command, Needs.Builder needs) {
        needs.putHomeMounts(PLACE, shared);
        if (files == LoginFiles.CODEX) {
            Stream.concat(Stream.of(files.credentials()), files.locks().stream())
                    .forEach(name -> needs.putHomeLinks(files.folder() + "/" + name, Path.of("..", PLACE, name)));
            return command;
        }
        Disk.read(consoleKey()).ifPresent(key -> needs.putHomeFiles(CLAUDE_STATE, key));
        // Only inside is the home's path known.
        String enter = "export CLAUDE_SECURESTORAGE_CONFIG_DIR=\"$HOME/" + PLACE + "\"; exec \"$@\"";
        return command.running(
                Stream.concat(Stream.of("/bin/sh", "-c", enter, "sluice"), command.arguments().stream())
                        .toList(),
                command.directory());
    }

    /** Takes the credentials from the home in which the program has logged in. Returns whether it left any. */
    boolean takeFrom(Path home) {
        Path made = home.resolve(files.folder()).resolve(files.credentials());
        JsonNode credentials = Tokens.read(made);
        JsonNode key = Tokens.read(home.resolve(CLAUDE_STATE)).path(CONSOLE_KEY);
        if (credentials.isEmpty() && !key.isTextual()) {
            return false;
        }
        // The draft lies where no job can swap it for a link.
        Path draft = home.resolve("credentials");
        Disk.replace(draft, credentials.isEmpty() ? "{}" : credentials.toString());
        remember();
        Disk.move(draft, credentials());
        if (key.isTextual()) {
            Disk.replace(
                    consoleKey(),
                    JsonNodeFactory.instance.objectNode().set(CONSOLE_KEY, key).toString());
        } else {
            Disk.delete(consoleKey());
        }
        remember();
        return true;
    }

    /** Notes the present tokens, and deletes all but the credentials and what a refresh under way needs. */
    void tidy(Confiner confiner) {
        if (!Disk.isFolder(shared)) {
            return;
        }
        open();
        if (!sweep() && confiner.isEnabled()) {
            flatten(confiner);
            if (!sweep()) {
                LOG.warn("{} holds something that can't be deleted", shared);
            }
        }
        remember();
    }

    /** A later process must know a token that has been replaced, since it may still work. */
    private void remember() {
        synchronized (LoginFolder.class) {
            List<String> tokens = tokens().stream().limit(MOST_FORMER_TOKENS).toList();
            if (!tokens.equals(Disk.readList(history()))) {
                Disk.replaceList(history(), tokens);
            }
        }
    }

    /** Returns whether all is in order. It opens nothing in the folder, so a job that is changing it can't mislead it. */
    private boolean sweep() {
        boolean inOrder = true;
        for (Path entry : Disk.children(shared)) {
            try {
                PosixFileAttributes found =
                        Files.readAttributes(entry, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (entry.equals(credentials()) && found.isRegularFile()) {
                    inOrder &= found.permissions().equals(PRIVATE_FILE);
                } else if (!isNeeded(String.valueOf(entry.getFileName()), found)) {
                    Files.delete(entry);
                }
            } catch (NoSuchFileException goneMeanwhile) {
                // A refresh has ended.
            } catch (IOException notEmpty) {
                inOrder = false;
            }
        }
        return inOrder;
    }

    private boolean isNeeded(String name, PosixFileAttributes found) {
        if (files.locks().contains(name)) {
            return found.isRegularFile()
                    && found.size() == 0
                    && found.permissions().containsAll(PRIVATE_FILE);
        }
        Duration age = Duration.ofMillis(
                System.currentTimeMillis() - found.lastModifiedTime().toMillis());
        return files.isPassing(name)
                && (found.isRegularFile() || found.isDirectory())
                && age.abs().compareTo(LONGEST_REFRESH) < 0;
    }

    /** Empties the folders in it and mends the modes, from a sandbox, out of which no link leads. */
    private void flatten(Confiner confiner) {
        Supervised run = new Supervised(root.resolve("tidy-" + UUID.randomUUID()));
        Invocation command = Invocation.shell(
                "cd ~/" + PLACE + " && chmod -R u+rwX,go= . && find . -mindepth 2 -delete && chmod 600 "
                        + files.credentials(),
                Path.of("/tmp"),
                Duration.ofSeconds(30));
        try {
            confiner.run(run, command, Needs.of(Purpose.OPERATE).putHomeMounts(PLACE, shared));
        } finally {
            run.delete();
        }
    }
}
