package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.util.List;
import java.util.Optional;

/** Takes what people push to a branch into the clone's copy of it. */
final class Pushes {
    private final Store store;
    private final String branch;

    Pushes(Store store, String branch) {
        this.store = store;
        this.branch = branch;
    }

    /** Returns the branch's tip, which holds {@code pushed}. */
    String takeIn(String pushed) {
        Optional<String> own = store.get(Mark.TIP, branch);
        // With nothing of its own at stake, the branch follows even a rewrite, so that what a person dropped stays out.
        String tip = own.isEmpty() || own.equals(store.get(Mark.SHARED, branch)) ? pushed : combine(own.get(), pushed);
        store.set(Mark.TIP, branch, tip);
        store.set(Mark.SHARED, branch, pushed);
        return tip;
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
            return store.commit(merge.tree(), List.of(own, pushed), "Merge what was pushed to the branch");
        }
        store.set(Mark.SET_ASIDE, branch, own);
        store.set(Mark.TIP, branch, pushed);
        throw new ServiceException(
                ServiceException.Kind.REJECTED,
                "someone's push to %s conflicts with the agent's unpushed work in %s. The next run continues from their push; the agent's work is kept as %s in %s"
                        .formatted(
                                branch,
                                String.join(", ", merge.conflicts()),
                                Mark.SET_ASIDE.of(branch),
                                store.folder()));
    }

    /** Keeps a merged branch's last commit for {@code diff}, and frees its name. */
    void retire() {
        store.get(Mark.TIP, branch).ifPresent(tip -> store.set(Mark.RETIRED, branch, tip));
        for (Mark mark : List.of(Mark.BASE_MERGE, Mark.TIP, Mark.SHARED)) {
            store.clear(mark, branch);
        }
    }
}
