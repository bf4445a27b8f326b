package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The jars that {@code plugins} lists. They share one class loader, so that a plugin's libraries can lie beside it. */
final class PluginJars {
    private final Setting setting;
    private final URLClassLoader loader;

    PluginJars(Setting setting) {
        this.setting = setting;
        Set<Path> jars = new LinkedHashSet<>();
        List<URL> urls = new ArrayList<>();
        for (Setting item : setting.items()) {
            try {
                for (Path jar : jars(item)) {
                    if (jars.add(jar.toRealPath())) {
                        urls.add(jar.toUri().toURL());
                    }
                }
            } catch (IOException e) {
                throw item.mistake("names " + item.path() + ", which can't be read: " + e);
            }
        }
        this.loader = new URLClassLoader("plugins", urls.toArray(URL[]::new), PluginJars.class.getClassLoader());
    }

    /** The providers of one kind by name, in lower case, with Sluice's own among them. No two have the same name. */
    <P> Map<String, P> load(Class<P> kind, Function<P, String> naming) {
        Map<String, P> byName = new LinkedHashMap<>();
        try {
            for (P provider : ServiceLoader.load(kind, loader)) {
                requireOneCopy(provider.getClass());
                String name = nameOf(provider, naming);
                P earlier = byName.put(Names.fold(name), provider);
                if (earlier != null) {
                    throw setting.mistake("has both %s and %s under the name '%s'. Remove or rename one."
                            .formatted(
                                    earlier.getClass().getName(),
                                    provider.getClass().getName(),
                                    name));
                }
            }
        } catch (ServiceConfigurationError | LinkageError | IOException e) {
            throw unusable("a " + kind.getSimpleName(), e);
        }
        return byName;
    }

    private <P> String nameOf(P provider, Function<P, String> naming) {
        try {
            return naming.apply(provider);
        } catch (RuntimeException | LinkageError | AssertionError e) {
            throw unusable("a provider, " + provider.getClass().getName() + ",", e);
        }
    }

    /** With two releases of a plugin side by side, the loader would silently take the first. */
    private void requireOneCopy(Class<?> provider) throws IOException {
        List<String> jars =
                Collections.list(loader.findResources(provider.getName().replace('.', '/') + ".class")).stream()
                        .map(copy -> copy.getPath().replaceFirst(".*/([^/]+)!/.*", "$1"))
                        .toList();
        if (jars.size() > 1) {
            throw setting.mistake(
                    "has " + provider.getName() + " in " + String.join(" and ", jars) + ". Keep one of them.");
        }
    }

    private UsageException unusable(String what, Throwable e) {
        if (e instanceof UnsupportedClassVersionError) {
            return setting.mistake(
                    "has %s that was built for a newer Java. Compile it with --release %d, or run Sluice on that Java. %s"
                            .formatted(what, Runtime.version().feature(), e.getMessage()));
        }
        return setting.mistake(
                "has " + what + " that can't be loaded: " + e + (e.getCause() == null ? "" : ", from " + e.getCause()));
    }

    private static List<Path> jars(Setting item) throws IOException {
        Path path = item.path();
        if (!Files.exists(path)) {
            throw item.mistake("names " + path + ", which doesn't exist");
        }
        try (Stream<Path> files =
                Files.isDirectory(path) ? Files.list(path).filter(PluginJars::looksLikeJar) : Stream.of(path)) {
            List<Path> jars = files.sorted().toList();
            for (Path jar : jars) {
                if (!isJar(jar)) {
                    throw item.mistake("has " + jar + ", which isn't a jar that can be read");
                }
            }
            return jars;
        }
    }

    /** A hidden file is an editor's or a file manager's. */
    private static boolean looksLikeJar(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.jar");
    }

    private static boolean isJar(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try {
            new JarFile(file.toFile()).close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
