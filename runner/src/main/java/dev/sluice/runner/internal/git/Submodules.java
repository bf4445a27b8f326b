package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A worktree's submodules. They are fetched with the operator's login, so their addresses come from the trusted commit alone. */
final class Submodules {
    private static final String FILE = ".gitmodules";

    private final Store store;
    private final Path folder;
    private final Map<String, Submodule> byPath = new TreeMap<>();
    private final Map<String, String> settings = new HashMap<>();

    Submodules(Store store, String trusted, Path folder, Path records) {
        this.store = store;
        this.folder = folder;
        Map<String, String> declared =
                store.file(trusted, FILE).map(this::parse).orElse(Map.of());
        for (String name : GitConfig.subsections(declared.keySet())) {
            String prefix = "submodule." + name + ".";
            String path = declared.getOrDefault(prefix + "path", "").replaceFirst("/+$", "");
            String url = declared.get(prefix + "url");
            if (url != null && !path.isEmpty() && !"none".equals(declared.get(prefix + "update"))) {
                Store own = store.ofSubmodule(address(name, url));
                boolean ignoresUntracked =
                        declared.getOrDefault(prefix + "ignore", "none").matches("untracked|dirty|all");
                byPath.put(
                        path,
                        new Submodule(
                                own,
                                path,
                                ignoresUntracked,
                                Inside.resolve(folder, path),
                                records.resolve(GitNames.digest(path))));
                settings.put(prefix + "url", own.folder().toString());
            }
        }
    }

    /** As git has it: what the operator's clone was told outranks the file, and a relative address starts from its origin. */
    private RemoteUrl address(String name, String declared) {
        RemoteUrl parent = store.connection().address();
        String url = store.operator().get("submodule." + name + ".url").orElse(declared);
        return parent.ofSubmodule(
                url, store.operator().workingCopy().map(copy -> copy.settings().get("remote.origin.url")));
    }

    private Map<String, String> parse(String text) {
        return GitConfig.parse(store.recall().feed(text, "config", "--no-includes", "-z", "--file", "-", "--list"));
    }

    /** What the agent's git needs to count the submodules as initialised. */
    Map<String, String> settings() {
        return settings;
    }

    void checkOut(String tree) {
        eachIn(tree, (submodule, commit) -> submodule.checkOut(commit));
    }

    void noteHook(String tree, boolean first) {
        eachIn(tree, (submodule, commit) -> {
            if (submodule.worktree().exists()) {
                submodule.worktree().noteHook(commit, first);
            }
        });
    }

    /** False for files in a submodule that Sluice doesn't check out, since a hook's can't be told from a job's there. */
    boolean dropJobsFiles(TreeEntry gitlink) {
        Submodule submodule = byPath.get(gitlink.path());
        return Inside.find(folder, gitlink.path())
                .filter(files -> !Disk.children(files).isEmpty())
                .map(files -> submodule != null && submodule.worktree().dropJobsFiles(gitlink.id()))
                .orElse(true);
    }

    private void eachIn(String tree, BiConsumer<Submodule, String> work) {
        if (!byPath.isEmpty()) {
            for (TreeEntry entry : store.entries(tree)) {
                Submodule submodule = byPath.get(entry.path());
                // A link may have taken the place of a folder above it.
                if (submodule != null
                        && entry.isGitlink()
                        && Inside.isPlainly(folder, submodule.worktree().folder())) {
                    work.accept(submodule, entry.id());
                }
            }
        }
    }

    /** Whether the worktree's own {@code .gitmodules} names the path. */
    boolean isDeclared(String path) {
        return Disk.read(folder.resolve(FILE)).map(this::parse).orElse(Map.of()).entrySet().stream()
                .anyMatch(setting -> setting.getKey().endsWith(".path")
                        && setting.getValue().replaceFirst("/+$", "").equals(path));
    }

    /** What to commit at a path that is a folder on the disk, and a gitlink in the checkout or in the agent's index. */
    TreeEntry settle(TreeEntry checkedOut, TreeEntry staged, Consumer<String> unkept) {
        String path = checkedOut.path();
        Path files = Inside.resolve(folder, path);
        boolean empty = Disk.children(files).isEmpty();
        if (!isDeclared(path)) {
            return empty && checkedOut.isGitlink() && staged.isGitlink()
                    ? checkedOut
                    : TreeEntry.absent(checkedOut.rawPath());
        }
        Submodule submodule = byPath.get(path);
        String wanted = (staged.isGitlink() ? staged : checkedOut).id();
        if (submodule != null && checkedOut.isGitlink() && submodule.worktree().exists()) {
            return new TreeEntry(
                    TreeEntry.GITLINK, submodule.settle(checkedOut.id(), wanted, unkept), checkedOut.rawPath());
        }
        Optional<String> commit = empty
                ? Optional.of(wanted).filter(checkedOut.id()::equals)
                : new AgentsClone(store, files)
                        .publishedHead(checkedOut.id())
                        .filter(head ->
                                submodule == null || head.equals(checkedOut.id()) || submodule.isPublished(head));
        if (commit.isEmpty()) {
            unkept.accept(Submodule.lacksCommit(path));
            return checkedOut.isGitlink() ? checkedOut : TreeEntry.absent(checkedOut.rawPath());
        }
        List<String> changes = empty ? List.of() : new AgentsClone(store, files).changes(commit.get());
        if (!changes.isEmpty()) {
            unkept.accept(Submodule.hasChanges(path, changes));
        }
        return new TreeEntry(TreeEntry.GITLINK, commit.get(), checkedOut.rawPath());
    }
}
