package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which branch a project's work joins: the configured one, or else the repository's default. */
record Base(Store store, Optional<String> configured) {
    private static final Logger LOG = LoggerFactory.getLogger(Base.class);
    private static final Pattern DEFAULT = Pattern.compile("(?m)^ref: refs/heads/(\\S+)\tHEAD$");
    private static final String DEFAULT_RECORD = "sluice-base";

    String name() {
        return known().orElseGet(this::ask);
    }

    /** The name, if it can be told without asking the repository. */
    Optional<String> known() {
        return configured.map(GitNames::branch).or(this::remembered);
    }

    /** Keeps the former base's tip if the branch or the repository is another now, before a fetch writes over it. */
    void noteUseOf(String name) {
        Path record = store.folder().resolve("sluice-base-in-use");
        String now = address() + "\n" + name;
        Optional<String> recorded = Disk.read(record);
        if (!recorded.equals(Optional.of(now))) {
            recorded.or(() -> Disk.read(store.folder().resolve(DEFAULT_RECORD)))
                    .filter(before -> !before.equals(now))
                    .flatMap(before -> store.get(RefKind.FETCHED, before.substring(before.lastIndexOf('\n') + 1)))
                    .ifPresent(tip -> store.set(RefKind.FORMER_BASE, tip, tip));
            Disk.replace(record, now);
        }
    }

    /** Asks the repository again, unless it is a working copy, whose default is whichever branch is checked out. */
    void follow() {
        if (configured.isEmpty() && store.operator().workingCopy().isEmpty()) {
            ask();
        }
    }

    /** Whether the repository names another default in place of one that is gone. */
    boolean replace(String gone) {
        return configured.isEmpty() && !ask().equals(gone);
    }

    private String ask() {
        store.settings().mend();
        Optional<String> before = remembered();
        String now = defaultBranch();
        if (!before.equals(Optional.of(now))) {
            before.ifPresent(former -> LOG.warn(
                    "The default branch of {} is now {}, not {}, so work joins {}", address(), now, former, now));
            noteUseOf(now);
            Disk.replace(store.folder().resolve(DEFAULT_RECORD), address() + "\n" + now);
        }
        return now;
    }

    private Optional<String> remembered() {
        String prefix = address() + "\n";
        return Disk.read(store.folder().resolve(DEFAULT_RECORD))
                .filter(text -> text.startsWith(prefix))
                .map(text -> text.substring(prefix.length()));
    }

    private String defaultBranch() {
        Matcher head = DEFAULT.matcher(store.connection().list("--symref", "origin", "HEAD"));
        if (head.find()) {
            return GitNames.branch(head.group(1));
        }
        Set<String> branches = store.connection().heads().keySet();
        return Stream.of(
                        remembered().stream(),
                        Stream.of("main", "master"),
                        branches.stream().limit(branches.size() == 1 ? 1 : 0))
                .flatMap(names -> names)
                .filter(branches::contains)
                .findFirst()
                .orElseThrow(() -> store.settings()
                        .needsMending(
                                branches.isEmpty()
                                        ? address() + " has no commits: make a first one"
                                        : address() + " has no default branch: name one as the project's base"));
    }

    private RemoteUrl address() {
        return store.connection().address();
    }
}
