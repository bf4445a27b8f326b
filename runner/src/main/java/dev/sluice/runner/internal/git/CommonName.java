package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A branch's name that a person might choose too, such as {@code feat/eng-12}. Sluice commits under the operator's identity
 * and words its subjects as people do, so a trailer tells its branch from theirs, even once the clone is lost.
 */
record CommonName(Store store, String branch) {
    private static final String TRAILER = "Sluice-Branch: ";

    void note() {
        if (!Files.exists(record())) {
            Disk.replace(record(), "");
        }
    }

    /** Whether the name is noted as common, and the repository has yet to get a branch of Sluice's under it. */
    boolean awaitsFirstPush() {
        return Files.exists(record()) && store.get(RefKind.SHARED, branch).isEmpty();
    }

    /** The message, with the trailer if the first push will hold this commit. */
    String marked(String message) {
        return awaitsFirstPush() ? store.withTrailer(message, TRAILER + branch) : message;
    }

    /** Whether the repository has a branch of this name, or under it, that Sluice didn't start. */
    boolean isPersons(Remote.Tips fetched) {
        return awaitsFirstPush()
                && fetched.branch()
                        .map(tip -> !store.get(RefKind.RETIRED, branch).equals(fetched.branch()) && !isMarked(fetched))
                        .orElseGet(() -> store.hasUnder(RefKind.FETCHED, branch));
    }

    /** Work that had to leave its first name is marked with that, to which the next name adds a digest. */
    boolean isMarked(Remote.Tips fetched) {
        return fetched.branch().stream()
                .flatMap(tip -> store.git().lines("log", "--format=%B", tip, "--not", fetched.base(), "--").stream())
                .filter(line -> line.startsWith(TRAILER))
                .map(line -> line.substring(TRAILER.length()))
                .anyMatch(name -> branch.startsWith(name)
                        && branch.substring(name.length()).matches("(-[0-9a-f]{6})*"));
    }

    private Path record() {
        return store.folder().resolve("sluice-common-names").resolve(GitNames.file(branch));
    }
}
