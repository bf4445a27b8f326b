package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How git is set up in a {@link Store}: the files that Sluice writes there, and what it takes from the operator's settings. */
final class StoreSettings {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)");

    /** HEAD is the commit whose {@code .lfsconfig} counts. */
    private static final String TRUSTED = "refs/sluice/trusted";

    private static final String HEAD = "ref: " + TRUSTED + "\n";

    /** A merge driver could write anything into a merge that passes for clean. This outranks all other attributes. */
    private static final String PLAIN_MERGES = "* merge\n";

    private final Store store;
    private final Path folder;
    private final Refs refs;
    private volatile @Nullable OperatorConfig operator;
    private volatile @Nullable Filters filters;

    StoreSettings(Store store, Refs refs) {
        this.store = store;
        this.folder = store.folder();
        this.refs = refs;
    }

    /** Creates the repository, or finishes a half-made one, and undoes whatever was done to its configuration. */
    void mend() {
        Disk.makeFolder(folder.resolve("objects/pack"));
        Disk.makeFolder(folder.resolve("refs"));
        ensure("HEAD", HEAD);
        for (String setting : List.of("commondir", "info/exclude", "info/grafts")) {
            Disk.delete(folder.resolve(setting));
        }
        ensure("info/attributes", PLAIN_MERGES + localAttributes());
        ensure("config", config(true));
    }

    void trust(String commit) {
        refs.set(TRUSTED, commit);
    }

    Optional<String> trusted() {
        return refs.get(TRUSTED);
    }

    /** The filters that the operator's own clone applies beyond the repository's attributes, as nbstripout sets them up. */
    String localAttributes() {
        return operator().local().flatMap(local -> Disk.read(local.attributes())).stream()
                .flatMap(text -> Attributes.rules(text).stream())
                .map(rule -> rule.pattern() + " filter=" + rule.filter() + "\n")
                .collect(Collectors.joining());
    }

    /** A failure that only a person can mend. They may do so in git's settings, which are therefore read again. */
    ServiceException needsMending(String message) {
        forget();
        return new ServiceException(ServiceException.Kind.UNAUTHORIZED, message);
    }

    /** Has git's settings read again. */
    void forget() {
        operator = null;
        filters = null;
    }

    Filters filters() {
        Filters known = filters;
        if (known == null) {
            known = new Filters(store);
            filters = known;
        }
        return known;
    }

    private void ensure(String file, String text) {
        if (!Disk.read(folder.resolve(file)).equals(Optional.of(text))) {
            Disk.replace(folder.resolve(file), text);
        }
    }

    String config(boolean bare) {
        boolean ignoresCase = Files.exists(folder.resolve("head"));
        return "[core]\n\trepositoryformatversion = 0\n\tbare = %s\n\tignorecase = %s\n\tprecomposeunicode = true\n%s"
                .formatted(bare, ignoresCase, GitConfig.format(operator().identity()));
    }

    OperatorConfig operator() {
        OperatorConfig known = operator;
        if (known == null) {
            RemoteUrl address = store.connection().address();
            Git unconfigured = address.asOrigin(emptyRepository());
            requireRecentGit(unconfigured);
            known = new OperatorConfig(
                    address, unconfigured, address.folder().map(store::gitIn), store.gitIn(folder.resolve("..")));
            operator = known;
        }
        return known;
    }

    /** In here git sees the operator's settings, those that depend on place or remote included, and none of the store's. */
    private Git emptyRepository() {
        Path empty = folder.resolve("empty");
        Disk.makeFolder(empty.resolve("objects"));
        Disk.makeFolder(empty.resolve("refs"));
        Disk.delete(empty.resolve("config"));
        ensure("empty/HEAD", HEAD);
        return store.gitIn(folder).variable("GIT_DIR", empty);
    }

    /** Merging without a working tree came with git 2.38. */
    private static void requireRecentGit(Git git) {
        Matcher version = VERSION.matcher(git.run("version"));
        if (version.find() && Integer.parseInt(version.group(1)) * 1000 + Integer.parseInt(version.group(2)) < 2038) {
            throw new ServiceException(
                    ServiceException.Kind.UNAUTHORIZED,
                    "git " + version.group() + " is too old: install 2.38 or later");
        }
    }
}
