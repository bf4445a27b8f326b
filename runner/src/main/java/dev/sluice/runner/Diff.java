package dev.sluice.runner;

import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The commits and files by which one commit differs from an earlier state. It never changes, and a method that needs git
 * throws {@link SluiceException} if that fails. Hosts use this interface but don't implement it.
 */
public interface Diff {
    /** How many commits are listed at most. */
    int MOST_COMMITS = 250;

    /** The size in bytes past which a file has no {@link Patch#text() text}. */
    int LARGEST_FILE = 2 << 20;

    record Commit(String id, String author, Instant at, String message) {}

    /** What became of a file. */
    enum Kind {
        ADDED,
        MODIFIED,
        RENAMED,
        DELETED
    }

    /** A changed file. The counts of lines are 0 for one that is binary or huge. */
    record File(String path, Optional<String> formerPath, Kind kind, int added, int removed) {}

    /**
     * One file's change.
     *
     * @param text a unified diff with all the file's lines as its context. It is empty if no line differs or can be shown
     * @param notes in sentences, what the lines don't show: a new mode, binary content, another encoding
     */
    record Patch(String text, List<String> notes) {}

    /** The same for two diffs only if they compare the same things. */
    String id();

    /** Newest first. */
    List<Commit> commits();

    List<File> files();

    /** The change to the file at this index of {@link #files()}. */
    Patch patch(int file);

    /** The paths at which the head's lines may not be those of another commit, such as one that was reviewed. */
    Set<String> pathsChangedSince(String commit);

    /** Writes the whole change as one patch, whatever its size. */
    void write(OutputStream patch);
}
