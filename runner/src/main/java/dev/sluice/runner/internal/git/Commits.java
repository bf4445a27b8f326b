package dev.sluice.runner.internal.git;

import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the commits for one job's files, keeping the agent's own commits and messages where that is safe. */
record Commits(
        Store store, Remote remote, Branch branch, AgentHistory agent, String from, Predicate<String> fromHooks) {
    private static final int MOST_SEPARATE = 50;

    record Original(String id, String tree, String parents, String message) {}

    /**
     * However the agent took in newer commits of the base, they become a parent, so that they don't count as its work. That
     * goes for those too that the base has dropped since.
     */
    List<String> parents() {
        List<String> takenIn = agent.isAt(from)
                ? List.of()
                : store.independent(remote.baseTips().stream()
                        .flatMap(base -> store.recall().mergeBases(base, agent.sources()).stream())
                        .filter(base -> !store.isAncestor(base, from))
                        .toList());
        return Stream.concat(Stream.of(from), takenIn.stream()).toList();
    }

    /** Returns the last commit, which holds the tree. */
    String record(String tree, String message, Consumer<String> unkept) {
        List<String> parents = parents();
        List<Original> commits = agent.isAt(from) ? List.of() : log(List.of(agent.head(), agent.tip()), List.of(from));
        if (isRewording(commits, tree, parents)) {
            Optional<String> reworded = reword(tree);
            if (reworded.isPresent()) {
                return reworded.get();
            }
            unkept.accept("the agent only reworded commits of " + branch.name() + ", which takes a forced push, and"
                    + " Sluice forces none. If they lack a sign-off, push that yourself, and set git's format.signOff"
                    + " so that later commits get one");
        }
        if (parents.size() > 1) {
            return branch.commit(tree, parents, folded(message, commits));
        }
        // An empty commit can answer a check that reads messages, but only a branch that was pushed has met one.
        if (!store.differ(from, tree) && !(branch.isPushed() && areEmpty(commits))) {
            return from;
        }
        return commits.isEmpty() || !keepToTheConvention(commits, message) || !canStaySeparate(commits, from)
                ? branch.commit(tree, parents, folded(message, commits))
                : withRest(copy(commits, from), tree, message);
    }

    /** One commit that isn't conventional fails a check of the whole branch, and only a forced push would mend it. */
    private boolean keepToTheConvention(List<Original> commits, String message) {
        return !Titles.isConventional(message)
                || commits.stream().map(this::inert).allMatch(Titles::passesLint);
    }

    private boolean areEmpty(List<Original> commits) {
        return !commits.isEmpty()
                && commits.get(0).parents().equals(from)
                && commits.stream().noneMatch(commit -> store.differ(from, commit.tree()));
    }

    /** Whether the agent rewrote the branch's commits, and changed nothing but their messages. */
    private boolean isRewording(List<Original> commits, String tree, List<String> parents) {
        if (commits.isEmpty() || store.isAncestor(from, agent.tip())) {
            return false;
        }
        String unchanged =
                parents.size() == 1 ? from : store.merge(from, parents.get(1)).tree();
        Set<String> before =
                log(List.of(from), List.of()).stream().map(Original::message).collect(Collectors.toSet());
        return !store.differ(unchanged, tree)
                && commits.stream().anyMatch(commit -> !before.contains(commit.message()));
    }

    /** The agent's commits in place of the branch's, if none that it replaced was pushed. */
    private Optional<String> reword(String tree) {
        List<Original> commits = log(List.of(agent.tip()), List.of(from));
        String onto = commits.isEmpty() ? "" : commits.get(0).parents();
        return GitNames.isCommit(onto) && branch.keepsWhatWasPushed(onto) && canStaySeparate(commits, onto)
                ? Optional.of(copy(commits, onto)).filter(last -> !store.differ(last, tree))
                : Optional.empty();
    }

    private String copy(List<Original> commits, String onto) {
        String last = onto;
        for (Original commit : commits) {
            last = branch.commit(commit.tree(), List.of(last), inert(commit));
        }
        return last;
    }

    private String withRest(String last, String tree, String message) {
        return store.differ(last, tree) ? branch.commit(tree, List.of(last), message) : last;
    }

    /** Oldest first, and none of the base's. */
    private List<Original> log(List<String> tips, List<String> others) {
        return log(store, tips, Git.words(remote.baseTips(), others));
    }

    /** The commits of the tips that none of the others holds, oldest first. */
    static List<Original> log(Store store, List<String> tips, List<String> others) {
        List<String> range = Git.words(tips, "--not", others, "--");
        GitResult log = store.git().attempt("log", "-z", "--reverse", "--topo-order", "--format=%H%n%T%n%P%n%B", range);
        return log.orRefuse().fields().stream()
                .map(entry -> entry.split("\n", 4))
                .map(parts -> new Original(parts[0], parts[1], parts[2], parts[3].strip()))
                .toList();
    }

    private boolean canStaySeparate(List<Original> commits, String onto) {
        String last = onto;
        for (Original commit : commits) {
            if (!commit.parents().equals(last)) {
                return false;
            }
            last = commit.id();
        }
        List<Difference> changes = Addition.differences(store, last, List.of(onto));
        return commits.size() <= MOST_SEPARATE
                && changes.stream().noneMatch(change -> Attributes.isFile(change.path()))
                && doubtful(changes).isEmpty()
                && !Markers.touchedBetween(store, onto, last);
    }

    /**
     * The paths at which the agent's own commits can't be trusted: they may hold what a hook wrote, a plain text or a
     * pointer that skipped the operator's filter, or a submodule's commit that exists nowhere.
     */
    Set<String> doubtful(List<Difference> changes) {
        Set<String> filtered = ScratchTree.filters(
                        store, from, changes.stream().map(Difference::rawPath).toList())
                .keySet();
        List<Difference> suspects = changes.stream()
                .filter(change -> fromHooks.test(change.path())
                        || change.after().isGitlink()
                        || (change.after().exists() && filtered.contains(change.rawPath())))
                .toList();
        Set<TreeEntry> given = suspects.isEmpty() ? Set.of() : Set.copyOf(store.entries(from));
        return suspects.stream()
                .filter(change -> !given.contains(change.after()))
                .map(Difference::path)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private String folded(String message, List<Original> commits) {
        String list = commits.stream()
                .map(this::inert)
                .distinct()
                .map(text -> "\n\n* " + text)
                .collect(Collectors.joining());
        // A secret that has a space in it wouldn't be found once it is on two lines.
        return message.strip()
                + (Titles.isConventional(message)
                        ? Prose.inert(Prose.wrapped(store.secrets().redact(list)), GitNames.key(branch.name()))
                        : list);
    }

    /** The message, changed so that it can close or mention nothing. */
    private String inert(Original commit) {
        return Prose.inert(commit.message(), GitNames.key(branch.name()));
    }
}
