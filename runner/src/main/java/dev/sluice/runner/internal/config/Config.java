package dev.sluice.runner.internal.config;

import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.rules.Rule;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A configuration file, checked.
 *
 * @param web where the dashboard listens, if it is on
 * @param webhooks where the webhook listener listens, if it is on
 */
public record Config(
        Path file,
        Path state,
        Duration poll,
        int maxWorkers,
        Optional<TemporalExecutor> executor,
        Optional<InetSocketAddress> web,
        Optional<InetSocketAddress> webhooks,
        Plugins plugins,
        List<Project> projects) {
    private static final String LOOPBACK = "127.0.0.1";

    /**
     * Reads and checks a file.
     *
     * @param callsServices whether the caller will reach the services of the project with this name. If not, the
     *     variables that hold that project's secrets needn't be set.
     * @throws UsageException naming the key and line of the first mistake
     */
    public static Config load(Path file, Map<String, String> environment, Predicate<String> callsServices) {
        return read(Source.open(file, environment), callsServices, Optional.empty());
    }

    /** Reads a file for a worker, which needs the executor's key and no project's secrets. */
    public static Config loadForWorker(Path file, Map<String, String> environment) {
        return read(Source.open(file, environment), project -> false, true, Optional.empty());
    }

    static Section top(Source source) {
        return source.read()
                .section("state", "poll", "maxWorkers", "executor", "web", "webhooks", "plugins", "projects");
    }

    /** The plugins are loaded, unless they are given. */
    static Config read(Source source, Predicate<String> callsServices, Optional<Plugins> loaded) {
        boolean works = top(source).require("projects").entries().stream()
                .map(Setting::name)
                .anyMatch(callsServices);
        return read(source, callsServices, works, loaded);
    }

    private static Config read(
            Source source, Predicate<String> callsServices, boolean callsExecutor, Optional<Plugins> loaded) {
        Section top = top(source);
        Secrets secrets = new Secrets(source.environment());
        Path state = top.get("state").map(Setting::path).orElse(source.folder().resolve(".sluice"));
        Optional<InetSocketAddress> web = top.get("web").map(it -> address(LOOPBACK, it.section("port"), 7070));
        Optional<InetSocketAddress> webhooks = top.get("webhooks")
                .map(it -> it.section("port", "host"))
                .map(keys -> address(keys.get("host").map(Setting::text).orElse(LOOPBACK), keys, 7071));
        if (web.isPresent() && webhooks.isPresent() && samePort(web.get(), webhooks.get())) {
            throw top.require("webhooks")
                    .mistake("needs a port of its own, so that the dashboard isn't exposed with it");
        }
        Plugins plugins = loaded.or(() -> top.get("plugins").map(Plugins::with)).orElseGet(Plugins::bundled);
        return new Config(
                source.file(),
                state,
                top.get("poll").map(Setting::positiveDuration).orElse(Duration.ofSeconds(30)),
                top.get("maxWorkers").map(it -> it.integer(Rule.COUNT)).orElse(4),
                top.get("executor").flatMap(it -> ExecutorReader.read(it, secrets, callsExecutor)),
                web,
                webhooks,
                plugins,
                projects(top.require("projects"), state, plugins, secrets, callsServices));
    }

    private static List<Project> projects(
            Setting all, Path state, Plugins plugins, Secrets secrets, Predicate<String> callsServices) {
        ProjectReader reader = new ProjectReader(state, plugins, secrets);
        List<Project> projects = all.entries().stream()
                .map(project -> reader.read(project, callsServices.test(project.name())))
                .toList();
        if (projects.isEmpty()) {
            throw all.mistake("needs at least one project");
        }
        secrets.checkThatNoneIsPassedOn();
        return projects;
    }

    private static InetSocketAddress address(String host, Section listener, int defaultPort) {
        return InetSocketAddress.createUnresolved(
                host,
                listener.get("port")
                        .map(it -> (int) it.whole(Rule.COUNT_OR_NONE, 65_535))
                        .orElse(defaultPort));
    }

    private static boolean samePort(InetSocketAddress one, InetSocketAddress other) {
        return one.getPort() != 0 && one.getPort() == other.getPort();
    }
}
