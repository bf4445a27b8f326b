package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every exchange with the project's repository. */
final class Remote {
    private final Store store;
    private final Connection connection;
    private final Base base;
    private final Rewrites rewrites;

    Remote(Store store, Optional<String> configuredBase) {
        this.store = store;
        this.connection = store.connection();
        this.base = new Base(store, configuredBase);
        this.rewrites = new Rewrites(store);
    }

    Rewrites rewrites() {
        return rewrites;
    }

    String base() {
        return base.name();
    }

    String currentBase() {
        base.follow();
        return base.name();
    }

    /** The tips of the base and of one branch, at one moment. */
    record Tips(String base, Optional<String> branch) {}

    /** Fetches after asking whether the default branch has changed, which costs a call. */
    Tips fetchAfresh(String branch) {
        base.follow();
        return fetch(branch);
    }

    Tips fetch(String branch) {
        return store.locks().holding(".fetch", () -> fetch(base(), branch));
    }

    private Tips fetch(String name, String branch) {
        base.noteUseOf(name);
        // An earlier fetch may have been made by a process that died before it noted the result.
        store.get(RefKind.FETCHED, name).ifPresent(tip -> rewrites.note(name, tip));
        List<String> refspecs = new ArrayList<>(List.of("+refs/heads/" + name + ":" + RefKind.FETCHED.of(name)));
        if (!branch.equals(name)) {
            // A pattern may match nothing, whereas the name of a missing branch would fail the whole fetch.
            refspecs.add("+refs/heads/" + branch + "*:" + RefKind.FETCHED.of(branch) + "*");
        }
        GitResult result = connection.fetch(refspecs);
        if (result.error().contains("couldn't find remote ref")) {
            if (base.replace(name)) {
                return fetch(base(), branch.equals(name) ? base() : branch);
            }
            throw store.settings()
                    .needsMending(connection.address() + " has no branch " + name
                            + ": create it, or name another as the project's base");
        }
        connection.checked(result);
        String tip = store.get(RefKind.FETCHED, name).orElseThrow();
        rewrites.note(name, tip);
        store.settings().trust(tip);
        return new Tips(tip, store.get(RefKind.FETCHED, branch));
    }

    /** Whether merging a commit would bring in what the base has left behind. It runs no git while there is no such thing. */
    boolean isStranded(String commit) {
        return holdsFormerBase(commit) || (rewrites.past().isPresent() && rewrites.strand(commit, baseTip()));
    }

    /** Whether a commit is built on commits of another branch or repository that was the base, and which the base lacks. */
    boolean holdsFormerBase(String commit) {
        List<String> former = store.all(RefKind.FORMER_BASE);
        return !former.isEmpty()
                && store.recall().mergeBases(commit, former).stream()
                        .anyMatch(fork -> !store.isAncestor(fork, baseTip()));
    }

    /** Commits that hold all that the base ever had and may now lack. None of that is a branch's own work. */
    List<String> formerBaseTips() {
        return Stream.concat(store.all(RefKind.FORMER_BASE).stream(), rewrites.past().stream())
                .toList();
    }

    /** The base's tip, and then the former ones. */
    List<String> baseTips() {
        return Stream.concat(Stream.of(baseTip()), formerBaseTips().stream()).toList();
    }

    /** The base's tip as last fetched. */
    String baseTip() {
        String name = base();
        return lastTip(name).orElseGet(() -> fetch(name).base());
    }

    /** The same, but empty where that would have to call the repository. */
    Optional<String> fetchedBaseTip() {
        return base.known().flatMap(this::lastTip);
    }

    private Optional<String> lastTip(String name) {
        return rewrites.lastTip(name).or(() -> store.get(RefKind.FETCHED, name));
    }

    /** Adds to a branch. False if someone else moved it first. */
    boolean push(String commit, String branch) {
        return push(branch, List.of("origin", commit + ":refs/heads/" + GitNames.branch(branch)));
    }

    /** Moves a branch to a child of {@code from}. False if it is no longer there. */
    boolean advance(String branch, String from, String child) {
        String ref = "refs/heads/" + GitNames.branch(branch);
        return push(
                branch,
                List.of("--force-with-lease=" + ref + ":" + GitNames.commit(from), "origin", child + ":" + ref));
    }

    /** Deletes a branch. False if it is no longer at {@code head}. */
    boolean delete(String branch, String head) {
        String ref = "refs/heads/" + GitNames.branch(branch);
        return push(branch, List.of("--force-with-lease=" + ref + ":" + GitNames.commit(head), "origin", ":" + ref));
    }

    void rehearsePush(String commit) {
        String branch = "sluice-access-check";
        push(branch, List.of("--dry-run", "origin", commit + ":refs/heads/" + branch));
    }

    private boolean push(String branch, List<String> arguments) {
        List<String> options = List.of("--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no");
        GitResult result = connection.git().attempt("push", options, arguments);
        String refusal = result.text()
                .lines()
                .filter(line -> line.startsWith("!"))
                .findFirst()
                .orElse("");
        if (refusal.contains("[rejected]")) {
            return false;
        }
        Optional<ServiceException> declined = DeclinedPush.of(connection, branch, refusal, result);
        if (declined.isPresent()) {
            throw declined.get();
        }
        return connection.checked(result).succeeded();
    }
}
