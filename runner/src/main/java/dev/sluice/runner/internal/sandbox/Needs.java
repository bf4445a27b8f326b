package dev.sluice.runner.internal.sandbox;

import dev.sluice.port.internal.ValueStyle;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** What one command needs in its sandbox, beyond what all get. Paths are absolute, and those that don't exist are left out. */
@Value.Immutable
@ValueStyle
public abstract class Needs {
    Needs() {}

    public static Builder of(Purpose role) {
        return new Builder().role(role);
    }

    abstract Purpose role();

    /** The folder in which the command works, if it may write there. Otherwise it finds its folder empty. */
    abstract Optional<Path> worktree();

    /** Programs, which come with their interpreters and the toolchains that they belong to. */
    abstract List<Path> programs();

    /** Files and folders to read. */
    abstract List<Path> read();

    /** Files and folders in the worktree, without links, that are shown empty and can't be written. */
    abstract List<Path> blanks();

    /** Files and folders that may be written, by the path that each gets in the fresh home. */
    abstract Map<String, Path> homeMounts();

    /** Texts, by the path that each gets in the fresh home. */
    abstract Map<String, String> homeFiles();

    /** Links, by the path that each gets in the fresh home. Their targets are relative. */
    abstract Map<String, Path> homeLinks();

    /** Servers that may be reached even if they are on this machine or a private network. */
    abstract List<URI> endpoints();

    /** Builds the value. */
    public static final class Builder extends ImmutableNeeds.Builder {
        Builder() {}
    }
}
