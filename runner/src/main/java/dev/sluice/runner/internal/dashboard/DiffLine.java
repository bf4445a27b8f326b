package dev.sluice.runner.internal.dashboard;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A line of a diff, with its number before and after the change. That is 0 on a side that lacks it. */
record DiffLine(int before, int after, CodeText code) {
    /** Marking words is the costly part, and nobody reads as far as this. */
    private static final int MOST_COMPARED = 2000;

    /** All the lines of a patch that has one hunk, for the whole file. */
    static List<DiffLine> of(String patch) {
        List<AbstractDelta<String>> hunks =
                UnifiedDiffUtils.parseUnifiedDiff(List.of(patch.split("\n", 0))).getDeltas();
        return hunks.isEmpty()
                ? List.of()
                : of(hunks.get(0).getSource(), hunks.get(0).getTarget());
    }

    private static List<DiffLine> of(Chunk<String> before, Chunk<String> after) {
        Set<Integer> removed = Set.copyOf(before.getChangePosition());
        Set<Integer> added = Set.copyOf(after.getChangePosition());
        boolean hidesCr = isAllCrLf(before, after);
        List<DiffLine> lines = new ArrayList<>();
        int compared = 0;
        for (int old = 1, now = 1; old <= before.size() || now <= after.size(); ) {
            int start = lines.size();
            for (; removed.contains(old); old++) {
                lines.add(new DiffLine(old, 0, code(before, old, hidesCr)));
            }
            int middle = lines.size();
            for (; added.contains(now); now++) {
                lines.add(new DiffLine(0, now, code(after, now, hidesCr)));
            }
            for (int i = 0;
                    i < Math.min(middle - start, lines.size() - middle) && compared < MOST_COMPARED;
                    i++, compared++) {
                CodeText.compare(lines.get(start + i).code, lines.get(middle + i).code);
            }
            if (lines.size() == start) {
                lines.add(new DiffLine(old, now, code(after, now, hidesCr)));
                old++;
                now++;
            }
        }
        return lines;
    }

    /** If all lines end in CRLF, a mark on each would say nothing. A last line may have no ending at all. */
    private static boolean isAllCrLf(Chunk<String> before, Chunk<String> after) {
        return Stream.of(before.getLines(), after.getLines())
                .filter(lines -> !lines.isEmpty())
                .flatMap(lines -> lines.subList(0, Math.max(1, lines.size() - 1)).stream())
                .allMatch(line -> line.endsWith("\r"));
    }

    private static CodeText code(Chunk<String> side, int number, boolean hidesCr) {
        String line = side.getLines().get(number - 1);
        return new CodeText(hidesCr && line.endsWith("\r") ? line.substring(0, line.length() - 1) : line);
    }

    boolean isChanged() {
        return before == 0 || after == 0;
    }

    /** The line's CSS class. */
    String look() {
        return before == 0 ? "added" : after == 0 ? "removed" : "same";
    }
}
