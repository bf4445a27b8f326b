package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Diff;
import dev.sluice.runner.internal.display.ReportWords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * One file's change as it is shown.
 *
 * @param apart the findings that fit none of the lines that are shown
 * @param whole whether the page gets all the file's text, without which syntax colours could be wrong
 */
record FileView(
        List<String> notes,
        List<Stretch> stretches,
        List<PlacedFinding> findings,
        List<PlacedFinding> apart,
        boolean whole) {
    static final int MOST_LINES = 5000;

    private static final int CONTEXT = 3;

    /** Lines that are shown, or else folded away. A fold of a file that is too long has its size but no lines. */
    record Stretch(boolean folded, int size, List<DiffLine> lines) {}

    static FileView of(Diff.Patch patch, List<PlacedFinding> findings) {
        List<DiffLine> lines = DiffLine.of(patch.text());
        List<String> notes = new ArrayList<>(patch.notes());
        BitSet shown = shown(lines, findings);
        int end = shown.stream().skip(MOST_LINES).findFirst().orElse(lines.size());
        if (end < lines.size()) {
            long left = lines.subList(end, lines.size()).stream()
                    .filter(DiffLine::isChanged)
                    .count();
            notes.add("Only the first %s are shown. The patch has the other %s."
                    .formatted(ReportWords.count(MOST_LINES, "line"), ReportWords.count(left, "changed line")));
        }
        boolean fits = lines.size() <= MOST_LINES;
        List<Stretch> stretches = new ArrayList<>();
        for (int start = 0; start < end; ) {
            boolean folded = !shown.get(start);
            int next = folded ? shown.nextSetBit(start) : shown.nextClearBit(start);
            int stop = next < 0 ? end : Math.min(next, end);
            stretches.add(new Stretch(folded, stop - start, folded && !fits ? List.of() : lines.subList(start, stop)));
            start = stop;
        }
        List<DiffLine> reached = lines.subList(0, end);
        List<PlacedFinding> apart = findings.stream()
                .filter(finding -> reached.stream().noneMatch(line -> finding.isAt(line.after())))
                .toList();
        return new FileView(
                notes,
                stretches,
                findings,
                apart,
                fits && lines.stream().noneMatch(line -> line.code().isCut()));
    }

    /** The lines near a change or a finding, and gaps too short to be worth a fold. */
    private static BitSet shown(List<DiffLine> lines, List<PlacedFinding> findings) {
        BitSet shown = new BitSet();
        for (int i = 0; i < lines.size(); i++) {
            DiffLine line = lines.get(i);
            if (line.isChanged() || findings.stream().anyMatch(finding -> finding.isAt(line.after()))) {
                int start = Math.max(0, i - CONTEXT);
                int end = i + CONTEXT + 1;
                shown.set(
                        start - shown.length() <= CONTEXT ? Math.min(start, shown.length()) : start,
                        lines.size() - end <= CONTEXT ? lines.size() : end);
            }
        }
        return shown;
    }

    List<PlacedFinding> at(DiffLine line) {
        return findings.stream().filter(finding -> finding.isAt(line.after())).toList();
    }
}
