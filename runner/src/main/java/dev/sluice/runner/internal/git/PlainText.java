package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.git.Filters.Encrypted;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that one commit would publish in plain form, though the repository means a filter to change them. */
final class PlainText {
    static final long LARGEST_COMPARED = 1 << 20;

    private static final String EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

    /** Each line that is looked up in the repository costs a process. */
    private static final int MOST_LOOKED_UP = 100;

    private final Store store;
    private final String parent;
    private final Function<TreeEntry, Content> contents;
    private final Set<String> namedByBase;
    private final Set<String> own;
    private final Map<String, String> filters;
    private final Map<String, String> filtersOfBase;
    private final Set<TreeEntry> bypassed;
    private final List<Encrypted> encrypted;

    /** By blob, the lines that a file shares with encrypted ones. */
    private final Map<String, Set<String>> sharedLines = new HashMap<>();

    PlainText(Store store, String base, Addition change, List<TreeEntry> files, Function<TreeEntry, Content> contents) {
        this.store = store;
        this.parent = change.parent();
        this.contents = contents;
        this.namedByBase = Attributes.filtersNamed(store, base);
        this.own = store.filters().own();
        List<TreeEntry> ofBranch = own.isEmpty()
                ? files
                : Stream.of(
                                files.stream(),
                                change.differences().stream().map(Difference::before),
                                store.differences(base, change.commit()).stream()
                                        .map(Difference::after))
                        .flatMap(entries -> entries)
                        .distinct()
                        .toList();
        this.filters = ScratchTree.filters(store, change.commit(), TreeEntry.rawPaths(ofBranch));
        this.filtersOfBase =
                namedByBase.isEmpty() ? Map.of() : ScratchTree.filters(store, base, TreeEntry.rawPaths(files));
        List<TreeEntry> filtered = ofBranch.stream()
                .filter(file -> file.isFile() && isUnderOwnFilter(file))
                .toList();
        this.bypassed = store.filters().bypassed(change.commit(), filtered);
        List<TreeEntry> sound =
                filtered.stream().filter(file -> !bypassed.contains(file)).toList();
        this.encrypted = Stream.concat(
                        store.filters().encrypted(base).stream(),
                        store.filters().encrypted(change.commit(), sound).stream())
                .toList();
        List<TreeEntry> compared = files.stream()
                .filter(file -> !encrypted.isEmpty() && !isUnderOwnFilter(file))
                .filter(file -> contents.apply(file).size() <= LARGEST_COMPARED)
                .toList();
        Blobs.read(store, compared, (id, size, bytes) -> {
            Set<String> lines = lines(new String(bytes.readNBytes((int) size), StandardCharsets.UTF_8));
            lines.removeIf(line ->
                    encrypted.stream().noneMatch(file -> file.plain().lines().contains(line.hashCode())));
            sharedLines.put(id, lines);
        });
    }

    /** The filter that the commit gives the file, or nothing. */
    String filter(TreeEntry file) {
        return filters.getOrDefault(file.rawPath(), "");
    }

    boolean isEncrypted(TreeEntry file) {
        return !filter(file).isEmpty()
                && encrypted.stream().map(Encrypted::stored).anyMatch(file::equals);
    }

    /** Why the file's content was meant for a filter that it didn't pass. */
    Optional<String> skippedFilter(TreeEntry file) {
        String filter = filter(file);
        if (bypassed.contains(file)) {
            return Optional.of("was stored without its filter, " + filter + ", and must be written anew");
        }
        if (namedByBase.contains(filter) && !store.filters().canRun(filter)) {
            return Optional.of("needs the filter " + filter
                    + ", which Sluice's git doesn't have, so it would be pushed as plain text");
        }
        if (store.filters().isWithheld(filter)) {
            return Optional.of("needs the filter " + filter
                    + ", which Sluice runs only once the base uses it, so it would be pushed as plain text");
        }
        return Optional.ofNullable(filtersOfBase.get(file.rawPath()))
                .filter(wanted -> !wanted.equals(filter))
                .map(wanted -> "needs the filter " + wanted
                        + ", which the base gives it: put the attribute back, or merge the base if it is new there");
    }

    /** The encrypted file whose plain content this one has, or has most of. */
    Optional<String> copiedFrom(TreeEntry file) {
        if (encrypted.isEmpty() || isUnderOwnFilter(file) || file.id().equals(EMPTY_BLOB)) {
            return Optional.empty();
        }
        String id = contents.apply(file)
                .lfsId()
                .flatMap(new Lfs(store)::content)
                .map(inLfs -> store.git().run("hash-object", "--no-filters", inLfs.toString()))
                .orElse(file.id());
        return encrypted.stream()
                .filter(original -> original.plain().id().equals(id) || revealsMostOf(file, original))
                .map(original -> original.stored().path())
                .findFirst();
    }

    /** A sibling, such as the settings for another environment, shares only lines that anyone can read already. */
    private boolean revealsMostOf(TreeEntry file, Encrypted original) {
        Set<Integer> hidden = original.plain().lines();
        List<String> shared = sharedLines.getOrDefault(file.id(), Set.of()).stream()
                .filter(line -> hidden.contains(line.hashCode()))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        return 2 * shared.size() > hidden.size()
                && !shared.stream().limit(MOST_LOOKED_UP).allMatch(this::isPublic);
    }

    private boolean isPublic(String line) {
        return store.git()
                .feed(line, "grep", "-q", "-I", "-F", "-f", "-", parent, "--")
                .succeeded();
    }

    private boolean isUnderOwnFilter(TreeEntry file) {
        return own.contains(filter(file));
    }

    static Set<String> lines(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .collect(Collectors.toCollection(HashSet::new));
    }
}
