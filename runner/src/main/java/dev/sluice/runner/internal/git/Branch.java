package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.git.Branches.BaseMerge;
import dev.sluice.runner.internal.glob.Globs;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps the clone's copy of a ticket's branch in step with the repository's. The caller holds the branch's lock. */
record Branch(Store store, Remote remote, Globs protectedPaths, String name) {
    private static final int PUSH_ATTEMPTS = 3;

    /** Fetches, and moves the branch to the commit from which the next job starts. */
    String refresh(Set<String> mergedHeads) {
        Optional<String> lastFetched = store.get(RefKind.FETCHED, name);
        Remote.Tips fetched = remote.fetchAfresh(name);
        keepOffPersons(fetched);
        if (store.get(RefKind.TIP, name)
                .filter(tip -> isSpent(tip, fetched, mergedHeads))
                .isPresent()) {
            retire();
        }
        Optional<String> pushed = fetched.branch();
        if (pushed.isEmpty() && isPushed()) {
            // Deleting a stranded branch is how a person asks for its replay, which mustn't lose what people pushed.
            lastFetched.filter(remote::isStranded).ifPresent(last -> takeIn(store.get(RefKind.TIP, name), last));
        }
        if (pushed.filter(mergedHeads::contains).isPresent()) {
            pushed = remote.delete(name, pushed.get())
                    ? Optional.empty()
                    : remote.fetch(name).branch();
        }
        Optional<String> work = store.get(RefKind.TIP, name)
                .filter(tip -> Stream.concat(Stream.of(fetched.base()), remote.formerBaseTips().stream())
                        .noneMatch(base -> store.isAncestor(tip, base)));
        String tip = pushed.map(theirs -> takeIn(work, theirs)).or(() -> work).orElse(fetched.base());
        String start = stranding(new Remote.Tips(fetched.base(), pushed)).startFrom(tip);
        store.set(RefKind.TIP, name, start);
        return start;
    }

    /** The engine looks first, and gives the ticket another name. So this is for a branch that appeared just after. */
    private void keepOffPersons(Remote.Tips fetched) {
        if (new CommonName(store, name).isPersons(fetched)) {
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "someone else has just created " + name);
        }
    }

    /** A commit of the ticket's own work. */
    String commit(String tree, List<String> parents, String message) {
        return store.commit(tree, parents, new CommonName(store, name).marked(message));
    }

    private Stranding stranding(Remote.Tips fetched) {
        return new Stranding(store, remote, name, fetched);
    }

    /** Why a stranded commit can't be merged. People's pushes are taken in first, since the remedy deletes the branch. */
    ServiceException refuseStranded(String commit, Remote.Tips fetched) {
        fetched.branch().ifPresent(pushed -> takeIn(store.get(RefKind.TIP, name), pushed));
        return stranding(fetched).refusal(commit);
    }

    /** What merging the commit would change, less the protected paths that a person approved. It needs no lock. */
    Branches.Change measure(String commit, String base) {
        Patch patch = Patch.merged(store, base, remote.rewrites().rejoined(commit, base));
        List<Difference> differences = store.differences(patch.before(), patch.after());
        return new Branches.Change(
                patch.lines(store, base),
                PushCheck.protectedAmong(store, protectedPaths, patch.before(), patch.after(), differences).stream()
                        .filter(PushCheck.asApproved(store, store.get(RefKind.APPROVED, name), commit)
                                .negate())
                        .toList());
    }

    /** Merges the files of a commit and of the base, from where they truly forked. */
    Store.Merge mergeWith(String commit, String base) {
        return store.merge(remote.rewrites().rejoined(commit, base), base);
    }

    /** A merged head that was never fetched is a person's push, made just before the merge and the branch's deletion. */
    private boolean isSpent(String tip, Remote.Tips fetched, Set<String> mergedHeads) {
        boolean pushedThenDeleted = fetched.branch().isEmpty() && isAt(RefKind.SHARED, tip);
        return mergedHeads.contains(tip)
                || mergedHeads.stream()
                        .anyMatch(merged -> store.has(merged) ? store.isAncestor(tip, merged) : pushedThenDeleted);
    }

    /** Keeps a merged branch's last commit for {@code diff}, and frees its name. */
    void retire() {
        store.get(RefKind.TIP, name).ifPresent(tip -> store.set(RefKind.RETIRED, name, tip));
        for (RefKind kind : List.of(RefKind.APPROVED, RefKind.BASE_MERGE, RefKind.TIP, RefKind.SHARED)) {
            store.clear(kind, name);
        }
    }

    String publish(String commit) {
        for (int attempt = 0; attempt < PUSH_ATTEMPTS; attempt++) {
            Remote.Tips fetched = remote.fetch(name);
            String tip = stranding(fetched).pushable(tipWith(fetched));
            if (!tip.equals(commit) || push(commit, fetched)) {
                return tip;
            }
        }
        throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "someone keeps pushing to " + name);
    }

    BaseMerge mergeBase(String commit) {
        Remote.Tips fetched = remote.fetch(name);
        String tip = stranding(fetched).pushable(tipWith(fetched));
        if (!tip.equals(commit)) {
            boolean madeBefore =
                    isAt(RefKind.BASE_MERGE, tip) && store.parents(tip).get(0).equals(commit);
            return new BaseMerge(madeBefore, tip, List.of());
        }
        String merged = commit;
        if (!store.isAncestor(fetched.base(), commit)) {
            Store.Merge merge = mergeWith(commit, fetched.base());
            if (!merge.clean()) {
                return new BaseMerge(false, commit, merge.conflicts());
            }
            merged = store.commit(merge.tree(), List.of(commit, fetched.base()), baseMergeMessage());
            store.set(RefKind.BASE_MERGE, name, merged);
        }
        return push(merged, fetched)
                ? new BaseMerge(true, merged, List.of())
                : new BaseMerge(false, tipWith(remote.fetch(name)), List.of());
    }

    /** Merges are worded as git words them, since checks of commit messages let those through. */
    String baseMergeMessage() {
        return "Merge branch '" + Prose.inert(remote.base(), "") + "'";
    }

    private boolean push(String commit, Remote.Tips fetched) {
        if (!fetched.branch().equals(Optional.of(commit))) {
            PushCheck check = check(commit);
            if (!check.barred().isEmpty()) {
                throw ServiceException.rejected(name + " wasn't pushed, because "
                        + String.join("; ", check.barred().reasons()));
            }
            new Lfs(store).upload(check.lfsPointers());
            store.set(RefKind.PUSHED_AGAINST, name, fetched.base());
            if (!remote.push(commit, name)) {
                return false;
            }
        }
        store.set(RefKind.TIP, name, commit);
        store.set(RefKind.SHARED, name, commit);
        return true;
    }

    Barred barred(String commit) {
        return check(commit).barred();
    }

    private PushCheck check(String commit) {
        return new PushCheck(
                store, protectedPaths, remote.baseTip(), store.get(RefKind.APPROVED, name), commit, published());
    }

    boolean isPushed() {
        return store.get(RefKind.SHARED, name).isPresent();
    }

    /** Whether a branch that went on from this commit could be pushed without force. */
    boolean keepsWhatWasPushed(String commit) {
        return Stream.of(RefKind.SHARED, RefKind.FETCHED)
                .flatMap(kind -> store.get(kind, name).stream())
                .allMatch(pushed -> store.isAncestor(pushed, commit));
    }

    List<String> published() {
        return Stream.of(
                        store.get(RefKind.SHARED, name).stream(),
                        store.get(RefKind.FETCHED, name).stream(),
                        remote.baseTips().stream())
                .flatMap(commits -> commits)
                .toList();
    }

    /**
     * What one commit brought would bar the branch for ever, even once a later one has undone it. So the unpushed commits are
     * folded into one, wherever that changes what is barred. Nor may an approval publish a version that nobody saw.
     */
    String withoutWhatWasUndone(String after, String message) {
        Barred barred = barred(after);
        if (barred.isEmpty()) {
            return after;
        }
        List<String> parents = store.independent(published().stream()
                .flatMap(commit -> store.recall().mergeBases(commit, List.of(after)).stream())
                .toList());
        String folded = commit(after + "^{tree}", parents, message);
        boolean differs = !Set.copyOf(barred(folded).reasons()).equals(Set.copyOf(barred.reasons()));
        return differs || hasEarlierVersions(after, barred.paths()) ? folded : after;
    }

    private boolean hasEarlierVersions(String commit, Set<String> paths) {
        List<String> changed = Addition.differences(store, commit, published()).stream()
                .map(Difference::path)
                .filter(paths::contains)
                .toList();
        return changed.size() > Set.copyOf(changed).size();
    }

    /** The branch moved during the job: by an earlier call that was cut short, or because a person's push was taken in. */
    String join(String tip, String made) {
        if (!store.differ(tip, made) || store.isAncestor(made, tip)) {
            return tip;
        }
        return combine(made, tip);
    }

    /** The commit or, if it or one on the way from {@code start} changes a path outside the globs, one that doesn't. */
    String keptTo(Globs globs, String start, String commit) {
        Predicate<String> unwanted = Predicate.not(globs::matches);
        if (commit.equals(start)
                || Addition.differences(store, commit, List.of(start)).stream()
                        .map(Difference::path)
                        .noneMatch(unwanted)) {
            return commit;
        }
        String tree = store.undo(start, commit, unwanted);
        return store.differ(start, tree) ? store.commit(tree, List.of(start), store.message(commit)) : start;
    }

    private String tipWith(Remote.Tips fetched) {
        keepOffPersons(fetched);
        return fetched.branch()
                .map(pushed -> takeIn(store.get(RefKind.TIP, name), pushed))
                .orElseGet(() -> store.tip(name));
    }

    /** With nothing of its own at stake, the branch follows even a rewrite, so that what a person dropped stays out. */
    private String takeIn(Optional<String> own, String pushed) {
        String tip = own.filter(commit -> !isAt(RefKind.SHARED, commit))
                .map(commit -> rewrittenUnder(commit, pushed) ? replay(commit, pushed) : combine(commit, pushed))
                .orElse(pushed);
        store.set(RefKind.TIP, name, tip);
        store.set(RefKind.SHARED, name, pushed);
        return tip;
    }

    private boolean rewrittenUnder(String own, String pushed) {
        return store.get(RefKind.SHARED, name)
                .filter(shared -> store.isAncestor(shared, own) && !store.isAncestor(shared, pushed))
                .isPresent();
    }

    /** A merge would bring back what the person dropped, so only the unpushed work goes onto their rewrite. */
    private String replay(String own, String pushed) {
        List<String> left = Stream.concat(
                        store.get(RefKind.SHARED, name).stream(),
                        remote.rewrites().droppedIn(own, remote.baseTip()).stream())
                .toList();
        // Commits of the base that the work merged in stay the base's.
        List<String> parents = Stream.concat(
                        Stream.of(pushed),
                        store
                                .forkPoint(remote.baseTip(), List.of(own))
                                .filter(fork -> !store.isAncestor(fork, pushed))
                                .stream())
                .toList();
        Replay replay = Replay.of(store, remote.rewrites(), own, left, parents);
        return replay.commit().orElseThrow(() -> giveWay(own, pushed, replay.conflicts()));
    }

    /** If the two conflict, the person's side becomes the branch, and the failure says where the other is kept. */
    String combine(String own, String pushed) {
        if (store.isAncestor(pushed, own)) {
            return own;
        }
        if (store.isAncestor(own, pushed)) {
            return pushed;
        }
        Store.Merge merge = store.merge(own, pushed);
        if (merge.clean()) {
            String message = Prose.inert("Merge remote-tracking branch 'origin/" + name + "'", GitNames.key(name));
            return store.commit(merge.tree(), List.of(own, pushed), message);
        }
        throw giveWay(own, pushed, merge.conflicts());
    }

    private ServiceException giveWay(String own, String pushed, List<String> conflicts) {
        store.set(RefKind.SET_ASIDE, name, own);
        store.set(RefKind.TIP, name, pushed);
        return ServiceException.rejected("someone's push to " + name + " conflicts with the agent's unpushed work in "
                + String.join(", ", conflicts) + ". The next run continues from their push;"
                + " the agent's work is kept as " + RefKind.SET_ASIDE.of(name) + " in " + store.folder());
    }

    private boolean isAt(RefKind kind, String commit) {
        return store.get(kind, name).equals(Optional.of(commit));
    }
}
