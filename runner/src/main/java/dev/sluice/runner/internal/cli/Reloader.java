package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.internal.config.FileContent;
import dev.sluice.runner.internal.config.Revision;
import dev.sluice.runner.internal.engine.service.ServiceCaller;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the configuration of a {@code run}, on a thread of its own, and puts each change in force or alerts why not. */
final class Reloader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    /** The content is compared, since events and dates miss a link that is repointed and much on a shared disk. */
    private static final Duration LOOK = Duration.ofMillis(200);

    private static final Duration SETTLED = Duration.ofSeconds(1);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
    private static final Duration LAST_RETRY = Duration.ofMinutes(1);

    /** Mending one mistake may uncover another, but a service may also word each failure differently. */
    private static final int ALERTS_FOR_ONE_TEXT = 3;

    private final Subcommand command;
    private final Sluice sluice;
    private final Servers servers;
    private final Function<Setup, Sluice.Builder> builder;
    private final Path file;
    private final Thread thread = new Thread(this::watch, "sluice-reload");
    private final Set<String> told = new HashSet<>();

    private Revision inForce;
    private FileContent seen;
    private boolean pending;
    private long dueNanos;
    private Duration retry = FIRST_RETRY;
    private boolean serversLag;
    private volatile boolean closing;

    Reloader(
            Subcommand command,
            Sluice sluice,
            Servers servers,
            Function<Setup, Sluice.Builder> builder,
            Revision inForce) {
        this.command = command;
        this.sluice = sluice;
        this.servers = servers;
        this.builder = builder;
        this.inForce = inForce;
        this.file = inForce.config().file();
        this.seen = inForce.content();
    }

    void start() {
        // A pipe can be read only once.
        if (Files.isRegularFile(file) || Files.notExists(file)) {
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** The one in force. Ask on the watching thread, or once this is closed. */
    Setup setup() {
        return Setup.of(inForce.config(), command.projectName);
    }

    private void watch() {
        try {
            while (!closing) {
                Thread.sleep(LOOK.toMillis());
                look();
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void look() {
        try {
            FileContent now = FileContent.reread(file);
            if (!now.equals(seen)) {
                seen = now;
                told.clear();
                retry = FIRST_RETRY;
                tryAfter(SETTLED);
            } else if (pending && System.nanoTime() - dueNanos >= 0) {
                pending = !reload();
            }
        } catch (RuntimeException | Error e) {
            // The mistake may lie outside the file, as a missing template or column does, and be mended there.
            tryAfter(retry);
            retry = Collections.min(List.of(retry.multipliedBy(2), LAST_RETRY));
            alert("the changed " + file.getFileName() + " was not reloaded, so Sluice keeps its earlier settings", e);
        }
        if (!servers.isMerging() && serversLag && !closing) {
            catchUp();
        }
    }

    /** Returns false if it must be tried again. */
    private boolean reload() {
        if (!command.namesConfig()) {
            command.search().requireTrusted(file);
        }
        Revision next = inForce.next(seen);
        Setup setup = Setup.of(next.config(), command.projectName);
        if (next.differsFrom(inForce)) {
            servers.check(next.config());
            if (servers.isMerging()
                    && setup.config().projects().size()
                            > inForce.config().projects().size()) {
                sayOnce("The new project waits for a merge on the dashboard to end, and the other changes with it.");
                return false;
            }
            if (!sluice.reload(builder.apply(setup))) {
                return false;
            }
            KnownSecrets secrets = setup.secrets(command.terminal());
            servers.hide(secrets);
            report(next.changesSince(inForce, secrets));
            serversLag = true;
        }
        inForce = next;
        sluice.setConfigurationFault(Optional.empty());
        return true;
    }

    private void catchUp() {
        serversLag = false;
        try {
            Setup setup = setup();
            servers.follow(sluice, setup);
            servers.hide(setup.secrets(command.terminal()));
        } catch (RuntimeException e) {
            alert(
                    "the changed " + file.getFileName()
                            + " was reloaded, but a server stays off until the next change or restart",
                    e);
        }
    }

    private void report(List<String> changes) {
        command.out()
                .println(Phrases.time(Instant.now()) + "  Reloaded " + file.getFileName() + ":\n"
                        + String.join("\n", changes).indent(2).stripTrailing());
    }

    private void sayOnce(String text) {
        if (told.add(text)) {
            command.out().println(Phrases.time(Instant.now()) + "  " + text);
        }
    }

    private void alert(String outcome, Throwable failure) {
        String reason = ServiceCaller.describe(failure).strip();
        String text = outcome + ": " + reason + (reason.endsWith(".") ? "" : ".");
        if (!closing && told.size() < ALERTS_FOR_ONE_TEXT && told.add(text)) {
            LOG.debug("a reload failed", failure);
            sluice.setConfigurationFault(Optional.of(text));
        }
    }

    private void tryAfter(Duration wait) {
        pending = true;
        dueNanos = System.nanoTime() + wait.toNanos();
    }

    @Override
    public void close() {
        closing = true;
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
