package dev.sluice.runner.internal.git;

/** The commits that the clone remembers for each branch. */
enum RefKind {
    TIP("refs/heads/"),
    /** The branch in the repository, as last fetched. */
    FETCHED("refs/remotes/origin/"),
    /** In a worker's clone, the base as the worker last fetched it. It only spares the engine sending those commits. */
    UPSTREAM("refs/remotes/upstream/"),
    /** The last commit that both the branch and the repository's copy were known to hold. */
    SHARED("refs/sluice/shared/"),
    /** The base when the branch was last pushed, from which its change still shows once it is merged. */
    PUSHED_AGAINST("refs/sluice/pushed-against/"),
    /** The last merge of the base that Sluice made by itself. */
    BASE_MERGE("refs/sluice/base-merge/"),
    /** Unpushed work that gave way to a person's conflicting push, or to another or a rewritten base. */
    SET_ASIDE("refs/sluice/set-aside/"),
    /** The commit whose files a person has let past the check before a push. */
    APPROVED("refs/sluice/approved/"),
    /** The last work that was dropped for its conflict markers. */
    DROPPED("refs/sluice/dropped/"),
    /** What hooks did to a worktree. It is named after its own commit, and only keeps that from being pruned. */
    HOOK_EDITS("refs/sluice/hook-edits/"),
    /** Where a branch stood when it ceased to be the base. It is named after its own commit. */
    FORMER_BASE("refs/sluice/former-base/"),
    /** The base's tip when it was last compared with the one before. It is named after a digest of the base's name. */
    NOTED_BASE("refs/sluice/noted-base/"),
    /** A commit whose parents are the tips that forced pushes took off the base. There is one for the whole clone. */
    REWRITTEN_BASE("refs/sluice/rewritten-base/"),
    RETIRED("refs/sluice/retired/");

    private final String prefix;

    RefKind(String prefix) {
        this.prefix = prefix;
    }

    String prefix() {
        return prefix;
    }

    String of(String branch) {
        return prefix + GitNames.branch(branch);
    }
}
