package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a branch from bringing commits into the base that the base has left behind: those of a former base, and those that
 * a forced push dropped. The caller holds the branch's lock, and has taken in what was pushed.
 */
record Stranding(Store store, Remote remote, String branch, Remote.Tips fetched) {
    /** The commit from which a job starts. Work that can't go on is set aside, which stops the ticket once. */
    String startFrom(String tip) {
        if (remote.holdsFormerBase(tip)) {
            store.set(RefKind.SET_ASIDE, branch, tip);
            store.set(RefKind.TIP, branch, fetched.base());
            throw ofFormerBase(
                    fetched.branch().isPresent()
                            ? "Rebase the branch, or delete it to start afresh"
                            : "The next run starts afresh; the work is kept as " + whereSetAside());
        }
        Replay replay = withoutDropped(tip);
        if (replay.commit().isPresent()) {
            return replay.commit().get();
        }
        boolean told = store.get(RefKind.SET_ASIDE, branch).equals(Optional.of(tip));
        ServiceException failure = setAside(tip, replay);
        String afresh = fetched.branch().orElse(fetched.base());
        store.set(RefKind.TIP, branch, afresh);
        if (told) {
            return afresh;
        }
        throw failure;
    }

    /** The commit that may be pushed in place of the branch's tip, and is its tip from now on. */
    String pushable(String tip) {
        if (remote.holdsFormerBase(tip)) {
            throw refusal(tip);
        }
        Replay replay = withoutDropped(tip);
        String commit = replay.commit().orElseThrow(() -> setAside(tip, replay));
        store.set(RefKind.TIP, branch, commit);
        return commit;
    }

    /** Why a stranded commit goes no further, and what a person can do. */
    ServiceException refusal(String commit) {
        List<String> dropped = dropped(commit);
        if (remote.holdsFormerBase(commit) || dropped.isEmpty()) {
            return ofFormerBase("Start the ticket again, or name the project's base");
        }
        String fork = dropped.get(0).substring(0, 12);
        return ServiceException.rejected(remote.base() + " was rewritten and no longer has commit " + fork
                + ", which merging " + branch
                + " would bring back. Sluice forces no push, so delete the branch (git push origin --delete " + branch
                + ") and start the ticket again: Sluice has the branch's own work, and replays it on " + remote.base()
                + ". Or rebase the branch yourself (git rebase --onto origin/" + remote.base() + " " + fork
                + ") and force-push it first");
    }

    /** The tip itself, unless pushing it would publish dropped commits. */
    private Replay withoutDropped(String tip) {
        Optional<String> pushed = fetched.branch();
        if (pushed.isPresent() && remote.rewrites().strand(pushed.get(), fetched.base())) {
            throw refusal(pushed.get());
        }
        List<String> dropped = dropped(tip);
        if (dropped.stream().allMatch(fork -> pushed.isPresent() && store.isAncestor(fork, pushed.get()))) {
            return new Replay(Optional.of(tip), List.of());
        }
        List<String> conflicts = new ArrayList<>();
        for (String onto : footings(tip, dropped)) {
            Replay replay = Replay.of(store, remote.rewrites(), tip, dropped, parents(onto));
            if (replay.commit().isPresent()) {
                if (pushed.isEmpty()) {
                    store.clear(RefKind.SHARED, branch);
                }
                return replay;
            }
            conflicts.addAll(replay.conflicts());
        }
        return new Replay(Optional.empty(), conflicts.stream().distinct().toList());
    }

    /** Work that conflicts with the base's tip may fit an earlier commit, which leaves the conflict to the usual rework. */
    private List<String> footings(String tip, List<String> dropped) {
        return Stream.of(
                        Stream.of(fetched.base()),
                        remote.rewrites().twins(dropped, fetched.base()).stream(),
                        store.forkPoint(fetched.base(), List.of(tip)).stream())
                .flatMap(commits -> commits)
                .distinct()
                .toList();
    }

    private List<String> parents(String onto) {
        return fetched.branch()
                .map(pushed -> store.isAncestor(onto, pushed) ? List.of(pushed) : List.of(pushed, onto))
                .orElse(List.of(onto));
    }

    private List<String> dropped(String commit) {
        return remote.rewrites().droppedIn(commit, fetched.base());
    }

    private ServiceException setAside(String tip, Replay failed) {
        store.set(RefKind.SET_ASIDE, branch, tip);
        return ServiceException.rejected(remote.base() + " was rewritten, and the unpushed work on " + branch
                + " conflicts with what is left of it in " + String.join(", ", failed.conflicts())
                + ". Start the ticket again to have that work done anew; it is kept as " + whereSetAside());
    }

    private String whereSetAside() {
        return RefKind.SET_ASIDE.of(branch) + " in " + store.folder();
    }

    private ServiceException ofFormerBase(String remedy) {
        return ServiceException.rejected(
                "the base is now " + remote.base() + " of " + store.connection().address()
                        + ", which lacks commits of the former base that " + branch + " is built on. " + remedy);
    }
}
