package dev.sluice.runner.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** What the launcher runs once, to learn which classes commands load, and to get SQLite's native library out of the jar. */
public final class Training {
    private static final List<String> COMMANDS = List.of(
            "demo --dir .", "status", "status --json", "explain T-1", "history T-1", "logs T-1", "cards", "report");

    private Training() {}

    /** Takes the folder to make for the library. */
    public static void main(String[] args) throws IOException {
        BareLogback.choose();
        extractSqlite(Path.of(args[0]));
        boolean allWorked;
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Terminal terminal = Terminal.ofProcess(folder.path());
            allWorked = COMMANDS.stream().allMatch(command -> Main.run(terminal, command.split(" ")) == 0);
        }
        System.exit(allWorked ? 0 : 1);
    }

    private static void extractSqlite(Path folder) throws IOException {
        String name = LibraryLoaderUtil.getNativeLibName();
        Path library = Files.createDirectory(folder).resolve(name).toAbsolutePath();
        try (InputStream bytes = Objects.requireNonNull(SQLiteJDBCLoader.class.getResourceAsStream(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name))) {
            // Synced, so that a power cut leaves no half of it in the cache.
            Files.write(library, bytes.readAllBytes(), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        }
        try {
            System.load(library.toString());
            System.setProperty("org.sqlite.lib.path", folder.toString());
        } catch (UnsatisfiedLinkError mountedNoexec) {
            Files.delete(library);
            Files.delete(folder);
        }
    }
}
