package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.agent.PatchText.Piece;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A patch cut to fit a prompt, with what is needed to find the rest.
 *
 * @param text the largest files lose their ends first, so that a lock file can't crowd out the code
 * @param opaque the files whose patch may not show all of their content
 */
public record PromptDiff(String text, String opaque, Optional<Rest> rest) {
    static final PromptDiff NONE = new PromptDiff("", "", Optional.empty());

    /** Less of a file would show little more than its name. */
    private static final int LEAST_BYTES = 1500;

    /** What the note on a cut may take. */
    private static final int NOTE_BYTES = 60;

    /**
     * Where a patch that was cut can be read.
     *
     * @param files each file that isn't shown whole, with its pages
     */
    record Rest(Path patch, Path firstPage, int pages, String files) {}

    /** The file for a job's whole change. */
    public static Path patchIn(Path jobFolder) {
        return jobFolder.resolve("change.patch");
    }

    /** The folder for what doesn't fit into a job's prompt. */
    static Path pagesIn(Path jobFolder) {
        return jobFolder.resolve("change");
    }

    /** What exceeds the limit, in bytes, is written in pages beside the patch. */
    static PromptDiff read(Path patch, int limit) {
        Path job = Folders.real(Objects.requireNonNull(patch.toAbsolutePath().getParent()));
        Path folder = pagesIn(job);
        Disk.delete(folder);
        List<FilePatch> files = new ArrayList<>();
        PatchText.read(patch, piece -> {
            if (piece.file() == files.size()) {
                files.add(new FilePatch());
            }
            files.get(piece.file()).measure(piece);
        });
        String opaque = list(
                files.stream().flatMap(file -> file.ifOpaque().stream()).toList(),
                limit / 4,
                new PagedText(folder, "opaque"));
        if (files.stream().mapToLong(FilePatch::bytes).sum() <= limit) {
            StringBuilder text = new StringBuilder();
            PatchText.read(patch, piece -> text.append(piece.text()));
            return new PromptDiff(text.toString(), opaque, Optional.empty());
        }
        PagedText pages = new PagedText(folder, "page");
        PatchText.read(patch, piece -> files.get(piece.file()).liesOn(pages.add(piece.text()), pages.last()));
        pages.finish();
        // Names come first, since a file that is named can be looked up.
        int forNames = limit * 3 / 4;
        long names = files.stream().mapToLong(file -> size(file.withPages())).sum();
        long[] shown = allot(files, limit - Math.min(names, forNames));
        List<String> unshown = IntStream.range(0, files.size())
                .filter(i -> shown[i] < files.get(i).bytes())
                .mapToObj(i -> files.get(i).withPages())
                .toList();
        Rest rest = new Rest(
                job.resolve(String.valueOf(patch.getFileName())),
                pages.file(1),
                pages.last(),
                list(unshown, forNames, new PagedText(folder, "files")));
        return new PromptDiff(excerpts(patch, files, shown), opaque, Optional.of(rest));
    }

    /** How many bytes of each file are shown. */
    private static long[] allot(List<FilePatch> files, long limit) {
        long share = Math.max(LEAST_BYTES, share(files, limit) - NOTE_BYTES);
        long[] shown = new long[files.size()];
        long room = limit;
        for (int i = 0; i < shown.length; i++) {
            long wanted = Math.min(files.get(i).bytes(), share);
            long cost = wanted + (wanted < files.get(i).bytes() ? NOTE_BYTES : 0);
            if (cost <= room) {
                shown[i] = wanted;
                room -= cost;
            }
        }
        return shown;
    }

    /** The most that any one file may take for the whole to fit. */
    private static long share(List<FilePatch> files, long limit) {
        long[] ascending = files.stream().mapToLong(FilePatch::bytes).sorted().toArray();
        long room = limit;
        for (int i = 0; i < ascending.length; i++) {
            long even = room / (ascending.length - i);
            if (ascending[i] > even) {
                return even;
            }
            room -= ascending[i];
        }
        return limit;
    }

    private static String excerpts(Path patch, List<FilePatch> files, long[] shown) {
        StringBuilder text = new StringBuilder();
        long[] passed = new long[shown.length];
        PatchText.read(patch, piece -> {
            int file = piece.file();
            long room = shown[file] - passed[file];
            passed[file] += piece.bytes();
            if (piece.bytes() <= room) {
                text.append(piece.text());
            } else if (room >= 0 && shown[file] > 0) {
                text.append(start(piece, (int) room))
                        .append("\n[")
                        .append(files.get(file).bytes() - shown[file])
                        .append(" more bytes of this file's patch are left out]\n");
            }
        });
        return text.toString();
    }

    private static String start(Piece piece, int bytes) {
        return new String(piece.text().getBytes(StandardCharsets.UTF_8), 0, bytes, StandardCharsets.UTF_8);
    }

    /** As many lines as fit, and then where the others are. */
    private static String list(List<String> lines, int limit, PagedText more) {
        int fitting = 0;
        long room = limit;
        while (fitting < lines.size() && size(lines.get(fitting)) <= room) {
            room -= size(lines.get(fitting++));
        }
        String text = String.join("\n", lines.subList(0, fitting));
        if (fitting == lines.size()) {
            return text;
        }
        lines.subList(fitting, lines.size()).forEach(line -> more.add(line + "\n"));
        more.finish();
        return text
                + "\n[This list goes on for %d more files in %s, up to %s]"
                        .formatted(
                                lines.size() - fitting,
                                more.file(1),
                                more.file(more.last()).getFileName());
    }

    private static int size(String line) {
        return line.getBytes(StandardCharsets.UTF_8).length + 1;
    }
}
