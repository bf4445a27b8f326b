package dev.sluice.runner;

import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.internal.proxy.AllowedHost;
import java.nio.file.Path;
import java.util.List;
import org.immutables.value.Value;

/**
 * What a project's agents, hooks and commands may reach, beyond their worktree, their tools and the public network. It
 * needs Linux, bubblewrap and socat. Where it can't start, none of them runs.
 */
@Value.Immutable
@ValueStyle
public abstract class Sandbox {
    Sandbox() {}

    /** The network that a job is on. More may be added. */
    public enum Network {
        /** A loopback of its own, and a proxy to public hosts and to {@link #hosts()}. */
        PRIVATE,
        /** This machine's, with every service on it and around it. */
        HOST
    }

    public static Builder builder() {
        return new Builder();
    }

    /** No sandbox: whoever can write a ticket can then run code with this process's rights. */
    public static Sandbox disabled() {
        return builder().enabled(false).build();
    }

    @Value.Default
    public boolean enabled() {
        return true;
    }

    /** Further files and folders that jobs may read. */
    public abstract List<Path> read();

    /** Further files and folders that jobs may read and write. They must exist. */
    public abstract List<Path> write();

    @Value.Default
    public Network network() {
        return Network.PRIVATE;
    }

    /** Each {@code HOST} or {@code HOST:PORT} on this machine or a private network that jobs may reach. */
    public abstract List<String> hosts();

    @Value.Check
    void check() {
        try {
            hosts().forEach(AllowedHost::parse);
        } catch (IllegalArgumentException e) {
            throw new UsageException("among the sandbox's hosts, " + e.getMessage(), e);
        }
    }

    /** Builds the value. */
    public static final class Builder extends ImmutableSandbox.Builder {
        Builder() {}
    }
}
