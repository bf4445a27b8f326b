package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Removes from a worktree what would lead Sluice or its git out of it, or keep them waiting. A job is confined and Sluice
 * isn't, so this comes before any reading. No commit could hold what goes. Other links stay, and {@link Inside} avoids them.
 */
record Sweep(Path worktree) {
    private static final String GIT = ".git";

    void run() {
        Deque<Path> waiting = new ArrayDeque<>(List.of(worktree));
        while (!waiting.isEmpty()) {
            Path path = waiting.pop();
            BasicFileAttributes kind = kind(path);
            if (kind.isDirectory()) {
                // Git can open a file by its name in a folder that can't be listed.
                if (Disk.open(path)) {
                    Disk.children(path).forEach(waiting::push);
                }
            } else if (kind.isOther() || (kind.isSymbolicLink() ? isFollowed(path) : sharesOtherRefs(path))) {
                Disk.delete(path);
            } else if (path.endsWith(GIT)) {
                keepInside(path);
            }
        }
    }

    private static BasicFileAttributes kind(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw new ServiceException(ServiceException.Kind.REJECTED, "a file can't be examined: " + e, e);
        }
    }

    private boolean isFollowed(Path link) {
        return link.endsWith(".gitmodules")
                || link.endsWith(GIT)
                || (isGits(link) && !isHooks(link) && !isHooks(link.resolve("..")));
    }

    /** A workspace hook may link git hooks in for the agent. Sluice reads none. */
    private boolean isHooks(Path path) {
        return path.normalize().equals(worktree.resolve(".git/hooks"));
    }

    /** Git takes a repository's refs from the folder that this file names. A further worktree's names the one it is in. */
    private boolean sharesOtherRefs(Path file) {
        return file.endsWith("commondir")
                && isGits(file)
                && Files.exists(file.resolveSibling("HEAD"), LinkOption.NOFOLLOW_LINKS)
                && !(Disk.read(file).equals(Optional.of("../..\n"))
                        && mayBeGitFolder(file.resolveSibling("../..").normalize()));
    }

    /** The file is written anew, so that git can't take it to mean another folder than the one that was checked. */
    private void keepInside(Path gitFile) {
        Path files = gitFile.resolve("..").normalize();
        Optional<Path> folder = Disk.read(gitFile)
                .filter(text -> text.startsWith("gitdir:"))
                .flatMap(text -> Inside.named(worktree, files, text.substring("gitdir:".length())))
                .filter(this::mayBeGitFolder);
        Disk.delete(gitFile);
        folder.ifPresent(named -> Disk.write(gitFile, "gitdir: ./" + files.relativize(named) + "/\n"));
    }

    private boolean mayBeGitFolder(Path path) {
        return Disk.isFolder(path) && isGits(path) && !isHooks(path);
    }

    /** Whether the path is a {@code .git} of the worktree, or lies in one. */
    private boolean isGits(Path path) {
        return path.startsWith(worktree)
                && IntStream.range(worktree.getNameCount(), path.getNameCount())
                        .anyMatch(i -> path.getName(i).endsWith(GIT));
    }
}
