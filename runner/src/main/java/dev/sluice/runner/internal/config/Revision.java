package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.config.Outline.Entry;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One text of a configuration file, checked, from which a running Sluice may go on to the next. */
public final class Revision {
    final Source source;
    final Outline outline;
    private final Config config;
    private final Predicate<String> callsServices;

    private Revision(Source source, Predicate<String> callsServices, Optional<Plugins> loaded) {
        this.source = source;
        this.callsServices = callsServices;
        this.config = Config.read(source, callsServices, loaded);
        this.outline = new Outline(source.read());
    }

    /** Reads a file as {@link Config#load} does. */
    public static Revision load(Path file, Map<String, String> environment, Predicate<String> callsServices) {
        return new Revision(Source.open(file, environment), callsServices, Optional.empty());
    }

    public Config config() {
        return config;
    }

    public FileContent content() {
        return source.content();
    }

    /**
     * The revision that the file has become.
     *
     * @throws UsageException if it has a mistake, or a change that needs a restart
     */
    public Revision next(FileContent content) {
        Source changed = source.with(content);
        if (!plugins(changed).equals(plugins(source))) {
            throw RestartRules.needsRestart("changing plugins");
        }
        // The classes that are running stay, even if a jar has been replaced.
        Revision next = new Revision(changed, callsServices, Optional.of(config.plugins()));
        new RestartRules(this, next).check();
        return next;
    }

    /** Whether more than comments and layout differ. */
    public boolean differsFrom(Revision earlier) {
        return !changedSince(earlier).isEmpty();
    }

    /** A line for each key that differs from the earlier revision's, with both values. */
    public List<String> changesSince(Revision earlier, KnownSecrets secrets) {
        return changedSince(earlier).stream()
                .map(entry -> entry.key() + ": " + earlier.shown(entry, secrets) + " -> " + shown(entry, secrets))
                .toList();
    }

    List<Entry> changedSince(Revision earlier) {
        return Stream.concat(
                        outline.entries().stream().filter(entry -> !outline.agrees(earlier.outline, entry.id())),
                        earlier.outline.entries().stream()
                                .filter(entry -> outline.find(entry.id()).isEmpty()))
                .toList();
    }

    private String shown(Entry entry, KnownSecrets secrets) {
        return outline.find(entry.id()).map(own -> own.shown(secrets)).orElse("(not set)");
    }

    private static List<Path> plugins(Source source) {
        return Config.top(source).get("plugins").stream()
                .flatMap(list -> list.items().stream())
                .map(Setting::path)
                .toList();
    }
}
