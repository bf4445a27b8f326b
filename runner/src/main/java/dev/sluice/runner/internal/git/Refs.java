package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A git folder's refs, as files. That takes no process and leaves no lock behind; callers hold the branch's own lock. */
record Refs(Path gitFolder) {

    Optional<String> get(String name) {
        return Disk.read(gitFolder.resolve(name))
                .map(String::strip)
                .or(() -> packed(name))
                .filter(GitNames::isCommit);
    }

    /** The commit that is checked out. */
    Optional<String> head() {
        return headIn(gitFolder);
    }

    /** The same for a further worktree, whose HEAD is in a folder of its own. */
    Optional<String> headIn(Path folder) {
        Optional<String> head = Disk.read(folder.resolve("HEAD")).map(String::strip);
        return head.filter(text -> text.matches("ref: refs/[!-~]+") && !text.contains(".."))
                .flatMap(text -> get(text.substring("ref: ".length())))
                .or(() -> head.filter(GitNames::isCommit));
    }

    /** The refs below a prefix, by the rest of their names. */
    Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        Disk.read(gitFolder.resolve("packed-refs")).stream()
                .flatMap(String::lines)
                .map(line -> line.split(" ", 2))
                .filter(words -> words.length == 2 && words[1].startsWith(prefix))
                .forEach(words -> found.put(words[1].substring(prefix.length()), words[0]));
        addLoose(gitFolder.resolve(prefix), "", found);
        found.values().removeIf(id -> !GitNames.isCommit(id));
        return found;
    }

    private static void addLoose(Path folder, String prefix, Map<String, String> found) {
        for (Path child : Disk.children(folder)) {
            String name = prefix + child.getFileName();
            Disk.read(child).ifPresent(text -> found.put(name, text.strip()));
            addLoose(child, name + "/", found);
        }
    }

    void set(String name, String commit) {
        if (!get(name).equals(Optional.of(commit))) {
            Disk.replace(gitFolder.resolve(name), commit + "\n");
        }
    }

    /** Sluice packs no refs, but a person's {@code git gc} does. */
    void delete(String name, Git git) {
        if (packed(name).isPresent()) {
            git.run("update-ref", "-d", name);
        }
        Disk.delete(gitFolder.resolve(name));
    }

    private Optional<String> packed(String name) {
        return Disk.read(gitFolder.resolve("packed-refs")).stream()
                .flatMap(String::lines)
                .filter(line -> line.endsWith(" " + name))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst();
    }
}
