package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.glob.Globs;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import dev.sluice.workflow.Objection;
import dev.sluice.workflow.Objection.Kind;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one check before a push. It covers every commit that the push would add, since history is published too. */
final class PushCheck {
    private static final long MEGABYTE = 1 << 20;
    private static final long LARGEST_FILE = 50 * MEGABYTE;

    private static final Pattern ENV_FILE = Pattern.compile("(?is)(.*/)?(\\.env([._-][^/]*)?|[^/]+\\.env)");
    private static final Pattern KEY_STORE = Pattern.compile("(?is).*\\.(p12|pfx)");
    private static final Pattern SOURCE = Pattern.compile("(?is).*\\.([cm]?[jt]sx?|py|rb|go|md)");
    private static final Pattern EXAMPLE =
            Pattern.compile("(?is)(.*[/._-])?(example|sample|template|tmpl|tpl|dist|defaults|schema)s?([._-][^/]*)?");

    private final Store store;
    private final Globs protectedPaths;
    private final String base;
    private final Optional<String> approved;
    private final List<Secret> secrets;
    private final List<Addition> changes;

    private final Map<String, Content> contents = new HashMap<>();
    private final Set<String> touched = new TreeSet<>();
    private final Set<Objection> objections = new LinkedHashSet<>();
    private final Map<String, String> lfsPointers = new TreeMap<>();

    private Set<String> newObjects = Set.of();

    PushCheck(
            Store store,
            Globs protectedPaths,
            String base,
            Optional<String> approved,
            String tip,
            List<String> published) {
        this.store = store;
        this.protectedPaths = protectedPaths;
        this.base = base;
        this.approved = approved;
        this.secrets = store.secrets().all();
        this.changes = published.contains(tip) ? List.of() : Addition.of(store, tip, published);
        if (!changes.isEmpty()) {
            newObjects = Addition.objects(store, tip, published);
            store.filters().prepareFor(base);
            readContents();
            changes.forEach(this::examine);
        }
    }

    Barred barred() {
        return new Barred(touched.stream().map(store.secrets()::redact).toList(), List.copyOf(objections));
    }

    /** By the id of each LFS content that the commits bring, the blob that points to it. */
    Map<String, String> lfsPointers() {
        return lfsPointers;
    }

    /** The paths of a change that are protected, or by which it takes a filter away. */
    static List<String> protectedAmong(
            Store store, Globs globs, String before, String after, List<Difference> differences) {
        return Stream.of(
                        globs.among(differences.stream().map(Difference::path).toList()),
                        Attributes.removingFilters(store, before, after, differences))
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    /** Tests whether a commit has a path just as the approved one has it. */
    static Predicate<String> asApproved(Store store, Optional<String> approved, String commit) {
        return approved.<Predicate<String>>map(held -> Predicate.not(store.changedPaths(held, commit)::contains))
                .orElse(path -> false);
    }

    private void readContents() {
        List<TreeEntry> blobs = changes.stream()
                .filter(change -> change.differences().stream()
                        .anyMatch(file -> file.after().exists()))
                .flatMap(change -> change.differences().stream())
                .flatMap(file -> Stream.of(file.before(), file.after()))
                .filter(entry -> entry.exists() && !entry.isGitlink())
                .toList();
        Blobs.read(store, blobs, (id, size, bytes) -> {
            Content content = Content.read(bytes, size, secrets);
            Optional<Path> inLfs = content.lfsId().flatMap(new Lfs(store)::content);
            contents.put(id, inLfs.isPresent() ? content.behindPointer(inLfs.get(), secrets) : content);
        });
    }

    private void examine(Addition change) {
        String commit = change.commit();
        Predicate<String> passed =
                approved.filter(held -> store.isAncestor(commit, held)).isPresent()
                        ? path -> true
                        : asApproved(store, approved, commit);
        protectedAmong(store, protectedPaths, change.parent(), commit, change.differences()).stream()
                .filter(passed.negate())
                .forEach(touched::add);
        objectToSecrets("commit " + commit.substring(0, 12), "has in its message", secretsIn(change.message()));
        List<Difference> files = change.differences().stream()
                .filter(file -> file.after().exists() && !file.after().isGitlink())
                .toList();
        PlainText plain = new PlainText(
                store, base, change, files.stream().map(Difference::after).toList(), this::content);
        Content deleted = Content.of(change.differences().stream()
                .filter(file -> !file.after().exists())
                .map(file -> content(file.before())));
        for (Difference file : files) {
            // What the file had before, or what one that moved here had, would otherwise bar every change to it.
            Content added = content(file.after()).less(content(file.before())).less(deleted);
            if (!file.before().exists()) {
                objectToSecrets(file.path(), "has in its name", secretsIn(file.path()));
            }
            if (newObjects.contains(file.after().id())) {
                objectToSecrets(file.path(), "holds", added.secrets());
                added.lfsId()
                        .filter(id -> plain.filter(file.after()).equals(Lfs.FILTER)
                                || new Lfs(store).content(id).isPresent())
                        .ifPresent(id -> lfsPointers.put(id, file.after().id()));
            }
            if (file.after().isFile() && !passed.test(file.path())) {
                examine(change, file, added, plain);
            }
        }
    }

    /** Finds what a person may approve. */
    private void examine(Addition change, Difference file, Content added, PlainText plain) {
        TreeEntry entry = file.after();
        Optional<TreeEntry> brought = Optional.of(entry).filter(blob -> newObjects.contains(blob.id()));
        Optional<TreeEntry> inEarnest =
                brought.filter(blob -> !EXAMPLE.matcher(file.path()).matches());
        brought.flatMap(blob -> outsideLfs(added, plain.filter(entry)))
                .ifPresent(reason -> object(Kind.LARGE_FILE, file.path(), reason));
        if (brought.isPresent() && !added.markers().isEmpty()) {
            object(Kind.CONFLICT_MARKER, file.path(), "has a new conflict marker");
        }
        brought.flatMap(plain::skippedFilter)
                .or(() -> inEarnest
                        .flatMap(plain::copiedFrom)
                        .map(original -> "is a plain copy of " + original + ", which a filter encrypts"))
                .or(() ->
                        inEarnest.filter(blob -> !added.privateKeys().isEmpty()).map(blob -> "holds a private key"))
                .or(() -> file.before().exists() || plain.isEncrypted(entry)
                        ? Optional.empty()
                        : secretByName(change, entry, inEarnest.isPresent()))
                .ifPresent(reason -> object(Kind.SECRET_FILE, file.path(), reason));
    }

    private Optional<String> outsideLfs(Content content, String filter) {
        if (content.size() > LARGEST_FILE) {
            return Optional.of(
                    "is " + (content.size() + MEGABYTE - 1) / MEGABYTE + " MB, and over 50 MB a file belongs in LFS");
        }
        return filter.equals(Lfs.FILTER)
                        && content.size() > 0
                        && content.lfsId().isEmpty()
                ? Optional.of("belongs in LFS, but was stored without git-lfs")
                : Optional.empty();
    }

    private static Optional<String> secretByName(Addition change, TreeEntry file, boolean mayBeNewKey) {
        if (mayBeNewKey && KEY_STORE.matcher(file.path()).matches()) {
            return Optional.of("is a new store of private keys");
        }
        return isEnvFile(file.path()) && !wasEnvFile(change, file)
                ? Optional.of("is a new .env file")
                : Optional.empty();
    }

    private static boolean isEnvFile(String path) {
        return ENV_FILE.matcher(path).matches()
                && !SOURCE.matcher(path).matches()
                && !EXAMPLE.matcher(path).matches();
    }

    /** Whether the commit only moved the file. */
    private static boolean wasEnvFile(Addition change, TreeEntry file) {
        return change.differences().stream()
                .anyMatch(other -> other.before().id().equals(file.id()) && isEnvFile(other.path()));
    }

    private Set<String> secretsIn(String text) {
        return secrets.stream()
                .filter(secret -> text.contains(secret.value()))
                .map(Secret::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void objectToSecrets(String path, String verb, Set<String> names) {
        if (!names.isEmpty()) {
            object(Kind.SECRET_VALUE, path, verb + " the value of " + String.join(", ", names));
        }
    }

    private void object(Kind kind, String path, String reason) {
        objections.add(new Objection(kind, store.secrets().redact(path), reason));
    }

    private Content content(TreeEntry entry) {
        return contents.getOrDefault(entry.id(), Content.NONE);
    }
}
