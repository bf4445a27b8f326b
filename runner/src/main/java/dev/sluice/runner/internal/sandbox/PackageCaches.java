package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The only parts of a job's home that last: where tools keep what they download, and none where they keep settings. */
record PackageCaches(Path folder) {
    private static final List<String> PLACES = List.of(
            ".npm",
            ".cache/yarn",
            ".yarn/berry/cache",
            ".local/share/pnpm/store",
            ".cache/node/corepack",
            ".cache/ms-playwright",
            ".cache/deno",
            ".bun/install/cache",
            ".m2/repository",
            ".m2/wrapper",
            ".gradle/wrapper",
            ".cache/coursier",
            ".cache/pip",
            ".cache/uv",
            ".cache/pypoetry",
            ".cargo/registry",
            ".cargo/git",
            "go/pkg/mod",
            ".cache/go-build",
            ".nuget/packages",
            ".cache/composer",
            ".bundle/cache",
            ".pub-cache");

    static PackageCaches of(Path sandboxFolder, Purpose role) {
        return new PackageCaches(
                sandboxFolder.resolve("caches").resolve(role.name().toLowerCase(Locale.ROOT)));
    }

    /** Whether a path lies in one of a home's caches, which a job has its own of. */
    static boolean cover(Path home, Path path) {
        return PLACES.stream().map(home::resolve).anyMatch(path::startsWith);
    }

    /** Makes the folders, and returns them by their place in the home. None lies in another, where a job could swap it for a link. */
    Map<String, Path> open() {
        Map<String, Path> folders = new TreeMap<>();
        PLACES.forEach(place ->
                folders.put(place, folder.resolve(place.replace(".", "").replace('/', '-'))));
        for (Path cache : folders.values()) {
            Disk.makeFolder(cache);
            Disk.open(cache);
        }
        return folders;
    }

    /** Holds a cache for each job that runs at the same time, of which {@code outside.sh} picks one. */
    Path gradle() {
        return folder.resolve("gradle");
    }
}
