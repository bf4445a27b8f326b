package dev.sluice.runner.internal.git;

import dev.sluice.port.ServiceException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Git LFS, run in the bare store. There git-lfs reads {@code .lfsconfig} from HEAD, which is the base, so that no agent
 * chooses where the operator's login is sent.
 */
record Lfs(Store store) {
    static final String FILTER = "lfs";
    static final int LARGEST_POINTER = 1024;

    private static final Pattern POINTER = Pattern.compile(
            "(?s)version https://git-lfs\\.github\\.com/spec/v1\\r?\\n(?:.*\\n)?oid sha256:([0-9a-f]{64})\\r?\\nsize \\d+\\s*");
    private static final Pattern MISSING = Pattern.compile(
            "(?i)missing object|does not exist on the server|\\[404]|\\[410]|unable to stat local media|object not found");
    private static final Pattern REFUSED =
            Pattern.compile("(?i)\\[4(00|13|22)]|exceed|over its data quota|too large|lfs is (disabled|not enabled)");
    private static final int IDS_AT_ONCE = 200;

    /** The id of the content that a blob stands for, if it is a pointer. */
    static Optional<String> idIn(String blob) {
        Matcher pointer = POINTER.matcher(blob);
        return pointer.matches() ? Optional.of(pointer.group(1)) : Optional.empty();
    }

    /** The size that a pointer gives for its content, up to a petabyte. */
    static long sizeIn(String pointer) {
        String digits = pointer.substring(pointer.lastIndexOf("size ") + "size ".length())
                .strip();
        return digits.length() > 15 ? 999_999_999_999_999L : Long.parseLong(digits);
    }

    private Git git() {
        return setUp(store.connection().git());
    }

    /** Adds the operator's LFS settings, less any that would let missing content pass. */
    Git setUp(Git plain) {
        Git git = plain;
        for (Map.Entry<String, String> setting :
                store.operator().matching("lfs\\..*").entrySet()) {
            git = git.setting(setting.getKey(), setting.getValue());
        }
        return git.setting("lfs.skipdownloaderrors", "false").setting("lfs.allowincompletepush", "false");
    }

    Optional<Path> content(String id) {
        return Optional.of(place(id)).filter(Files::isRegularFile);
    }

    /** Where the content with this id is kept, if it is here. */
    Path place(String id) {
        return objects().resolve(Path.of(id.substring(0, 2), id.substring(2, 4), id));
    }

    Path objects() {
        return store.folder()
                .resolve(store.operator().get("lfs.storage").orElse("lfs"))
                .resolve("objects");
    }

    /** Whether there is content behind a pointer, here or in the repository. */
    boolean hasContent(String pointer) {
        if (idIn(pointer).flatMap(this::content).isPresent()) {
            return true;
        }
        GitResult result =
                git().read(pointer.getBytes(StandardCharsets.UTF_8), List.of("lfs", "smudge"), content -> {});
        return !lacksContent(result) && store.connection().checked(result).succeeded();
    }

    static boolean lacksContent(GitResult result) {
        return !result.succeeded() && MISSING.matcher(result.error()).find();
    }

    /** It comes before the push, so that the repository never holds a pointer to nothing. */
    void upload(Map<String, String> pointers) {
        // A job on a worker may have taken a file from the repository whose content this clone never fetched.
        pointers.forEach((id, blob) -> {
            if (content(id).isEmpty()) {
                hasContent(store.bytes(blob));
            }
        });
        List<String> ids = List.copyOf(pointers.keySet());
        for (int from = 0; from < ids.size(); from += IDS_AT_ONCE) {
            List<String> batch = ids.subList(from, Math.min(ids.size(), from + IDS_AT_ONCE));
            GitResult result = git().attempt("lfs", "push", "--object-id", "origin", batch);
            if (lacksContent(result)
                    || (!result.succeeded() && REFUSED.matcher(result.error()).find())) {
                throw ServiceException.rejected("LFS content couldn't be uploaded: "
                        + store.connection().reason(result));
            }
            store.connection().checked(result);
        }
    }
}
