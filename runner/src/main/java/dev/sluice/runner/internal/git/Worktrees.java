package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Worktree.Note;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, makes and removes the worktrees of a project's branches. To change one, the caller holds its branch's lock. */
record Worktrees(Path projectFolder, Store store, Remote remote) {
    private static final Logger LOG = LoggerFactory.getLogger(Worktrees.class);

    Worktree of(String branch) {
        String name = GitNames.file(branch);
        return Worktree.ofBranch(
                store,
                remote,
                branch,
                projectFolder.resolve("worktrees").resolve(name),
                store.folder().resolve("indexes").resolve(name));
    }

    Worktree ensure(String branch) {
        Worktree worktree = of(branch);
        if (!worktree.exists()) {
            worktree.reset(store.tip(branch));
        }
        return worktree;
    }

    void remove(String branch) {
        keepUnkept(branch);
        of(branch).remove();
    }

    /** A worktree that holds the only copy of some work is never cleaned or deleted, but moved out of the way. */
    void keepUnkept(String branch) {
        Worktree worktree = of(branch);
        if (worktree.has(Note.UNKEPT) || worktree.has(Note.COMMITTING)) {
            Path kept = Stream.iterate(1, number -> number + 1)
                    .map(number -> projectFolder.resolve("kept").resolve(GitNames.file(branch) + "." + number))
                    .filter(folder -> !Files.exists(folder))
                    .findFirst()
                    .orElseThrow();
            if (Disk.isFolder(worktree.folder())) {
                Disk.makeFolder(projectFolder.resolve("kept"));
                Disk.move(worktree.folder(), kept);
                LOG.warn("The worktree of {} has work that couldn't be committed, and is now {}", branch, kept);
            }
            worktree.remove();
        }
    }
}
