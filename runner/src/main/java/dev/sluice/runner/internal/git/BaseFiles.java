package dev.sluice.runner.internal.git;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The files of one commit of the base, which no agent can have changed. Links are followed, but never out of the repository. */
public final class BaseFiles {
    private static final String LINK = "120000";
    private static final String EXECUTABLE = "100755";
    private static final int MOST_LINKS = 4;

    private final Store store;
    private final String commit;
    private final NavigableMap<String, TreeEntry> blobs = new TreeMap<>();

    BaseFiles(Store store, String commit) {
        this.store = store;
        this.commit = commit;
        store.entries(commit).stream()
                .filter(entry -> !entry.isGitlink())
                .forEach(blob -> blobs.put(blob.path(), blob));
    }

    /** The path of every file and link. */
    public List<String> paths() {
        return List.copyOf(blobs.keySet());
    }

    /** A file's text. A binary or encrypted file has none. */
    public Optional<String> text(String path) {
        return real(path, MOST_LINKS)
                .filter(blobs::containsKey)
                .flatMap(file -> store.file(commit, file))
                .filter(text -> text.indexOf('\0') < 0)
                .map(text -> text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n"));
    }

    /** The paths of the files in a folder and below it. */
    public List<String> under(String folder) {
        return List.copyOf(under(folder, MOST_LINKS).keySet());
    }

    /** Copies the files of a folder, with their modes, to the same path under another. */
    public void copy(String folder, Path to) {
        under(folder, MOST_LINKS).forEach((path, blob) -> {
            Path file = to.resolve(path).normalize();
            if (file.startsWith(to.normalize())) {
                write(blob, file);
            }
        });
    }

    private void write(TreeEntry blob, Path file) {
        try {
            Files.createDirectories(file.getParent());
            Files.write(file, content(blob).output());
            if (blob.mode().equals(EXECUTABLE)) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    private Map<String, TreeEntry> under(String path, int links) {
        Map<String, TreeEntry> found = new TreeMap<>();
        real(path, MOST_LINKS).ifPresent(real -> {
            Optional.ofNullable(blobs.get(real)).ifPresent(blob -> found.put(path, blob));
            // In the order of paths, '0' comes next after '/'.
            blobs.subMap(real + "/", real + "0").forEach((child, blob) -> {
                String seenAs = path + child.substring(real.length());
                if (!blob.mode().equals(LINK)) {
                    found.put(seenAs, blob);
                } else if (links > 0) {
                    found.putAll(under(seenAs, links - 1));
                }
            });
        });
        return found;
    }

    /** The path without links in it, unless they lead round in a circle or out of the repository. */
    private Optional<String> real(String path, int links) {
        String[] names = path.split("/", -1);
        String reached = "";
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals("..")) {
                if (reached.isEmpty()) {
                    return Optional.empty();
                }
                reached = reached.substring(0, Math.max(0, reached.lastIndexOf('/')));
            } else if (!names[i].isEmpty() && !names[i].equals(".")) {
                String folder = reached.isEmpty() ? "" : reached + "/";
                reached = folder + names[i];
                TreeEntry blob = blobs.get(reached);
                if (blob != null && blob.mode().equals(LINK)) {
                    String target = content(blob).text();
                    String rest = String.join("/", List.of(names).subList(i + 1, names.length));
                    return links == 0 || target.startsWith("/")
                            ? Optional.empty()
                            : real(folder + target + "/" + rest, links - 1);
                }
            }
        }
        return Optional.of(reached);
    }

    private GitResult content(TreeEntry blob) {
        return store.git().attempt("cat-file", "blob", blob.id()).orThrow();
    }
}
