package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Diff;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * A diff as a list of files. The page itself holds the lines of only the first few.
 *
 * @param included by index, the files whose lines come with the page
 */
record DiffView(
        String id,
        List<Diff.Commit> commits,
        List<Diff.File> files,
        List<PlacedFinding> findings,
        Map<Integer, FileView> included) {
    static final int MOST_FILES = 3000;

    /** A longer list starts with its files closed, so that it can be scanned. */
    private static final int MOST_OPEN = 25;

    private static final int MOST_LINES_OPEN = 1000;
    private static final int MOST_INCLUDED = 8;
    private static final int MOST_LINES_INCLUDED = 1500;

    /** @param asked a file to include in any case, for a browser without scripts */
    static DiffView of(Diff diff, ReviewRounds rounds, OptionalInt asked) {
        List<Diff.File> files = diff.files();
        List<PlacedFinding> findings = PlacedFinding.among(diff, rounds);
        Map<Integer, FileView> included = new HashMap<>();
        long room = files.size() > MOST_OPEN ? 0 : MOST_LINES_INCLUDED;
        for (int i = 0; i < Math.min(files.size(), MOST_INCLUDED) && room > 0; i++) {
            if (isShort(files.get(i))) {
                Diff.Patch patch = diff.patch(i);
                room -= Math.max(patch.text().lines().count(), patch.text().length() / 100);
                if (room >= 0) {
                    included.put(i, FileView.of(patch, PlacedFinding.in(i, findings)));
                }
            }
        }
        asked.stream()
                .filter(i -> i < files.size())
                .forEach(i -> included.put(i, FileView.of(diff.patch(i), PlacedFinding.in(i, findings))));
        return new DiffView(diff.id(), diff.commits(), files, findings, included);
    }

    private static boolean isShort(Diff.File file) {
        return file.added() + file.removed() <= MOST_LINES_OPEN;
    }

    /** The page's refresh leaves the list alone for as long as this stays the same. */
    String version() {
        return UUID.nameUUIDFromBytes((id + findings).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    int listed() {
        return Math.min(files.size(), MOST_FILES);
    }

    boolean startsOpen(int file) {
        return included.containsKey(file)
                || !findingsIn(file).isEmpty()
                || (files.size() <= MOST_OPEN && isShort(files.get(file)));
    }

    List<PlacedFinding> findingsIn(int file) {
        return PlacedFinding.in(file, findings);
    }

    /** Where the latest round's finding of this number is shown again. */
    Optional<PlacedFinding> placed(int number) {
        return findings.stream()
                .filter(finding -> finding.number() == number && finding.file() < listed())
                .findFirst();
    }

    String place(PlacedFinding finding) {
        return CodeText.spelled(files.get(finding.file()).path())
                + (finding.line().isPresent() ? ":" + finding.line().getAsInt() : "");
    }

    long added() {
        return files.stream().mapToLong(Diff.File::added).sum();
    }

    long removed() {
        return files.stream().mapToLong(Diff.File::removed).sum();
    }
}
