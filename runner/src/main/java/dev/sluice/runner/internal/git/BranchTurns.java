package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.glob.Globs;
import java.util.function.Supplier;

/** Has the calls that change one branch take turns, across threads and processes. */
record BranchTurns(Store store, Remote remote, Globs protectedPaths) {
    Branch branch(String name) {
        return new Branch(store, remote, protectedPaths, name);
    }

    <T> T changing(String branch, Supplier<T> work) {
        return store.locks().holding(GitNames.file(branch), () -> {
            store.settings().mend();
            if (branch.equals(remote.base())) {
                throw ServiceException.rejected("a ticket can't work on the base, " + branch);
            }
            return work.get();
        });
    }

    void change(String branch, Runnable work) {
        changing(branch, () -> {
            work.run();
            return true;
        });
    }
}
