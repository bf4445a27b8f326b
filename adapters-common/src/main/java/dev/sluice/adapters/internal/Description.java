package dev.sluice.adapters.internal;

import dev.sluice.adapters.internal.Blocks.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A pull request's title and body, which Sluice shares with people. The body ends in a hidden comment with fingerprints of what
 * Sluice last wrote. By these, any later process can tell people's changes from its own.
 */
public record Description(String title, String body) {
    private static final String FINGERPRINT = "[A-Za-z0-9+/]{" + Blocks.FINGERPRINT_LENGTH + "}";
    private static final Pattern RECORD =
            Pattern.compile("<!-- sluice wrote (" + FINGERPRINT + ") ([A-Za-z0-9+/*]*+) ?-->");
    private static final Pattern ENTRY = Pattern.compile("(\\*?)(" + FINGERPRINT + ")");

    /** This bounds the record's length and the time to compare two bodies. */
    private static final int MOST_BLOCKS = 1_000;

    /** What an empty pull request becomes. */
    public static Description of(String title, String body) {
        return new Description("", "").updatedTo(title, body);
    }

    /** Sluice's part as it is now wanted, with people's title, lines, deletions and ticks. */
    public Description updatedTo(String wantedTitle, String wantedBody) {
        String ownTitle = Bodies.title(wantedTitle);
        MatchResult last =
                RECORD.matcher(body).results().reduce((earlier, later) -> later).orElse(null);
        boolean renamed = last != null && !last.group(1).equals(Blocks.fingerprint(title));
        List<BodyMerge.Written> written = last == null ? List.of() : entries(last.group(2));
        List<Block> shown = Blocks.of(withoutRecords(body));
        String wanted = withoutRecords(wantedBody);

        // Sluice's own text gives way, since a cut at the end could take what people wrote.
        for (int room = Bodies.LONGEST; room > Text.NOTICE.length(); room = room * 9 / 10) {
            BodyMerge merge = new BodyMerge(written, shown, fitted(wanted, room));
            String merged = Blocks.join(merge.blocks()) + "\n\n" + record(ownTitle, merge.written());
            if (merged.length() <= Bodies.LONGEST) {
                return new Description(
                        renamed ? title : ownTitle, Blocks.of(merged).equals(Blocks.of(body)) ? body : merged);
            }
        }
        return new Description(renamed ? title : ownTitle, body);
    }

    private static List<Block> fitted(String text, int room) {
        List<Block> blocks = Blocks.of(Text.cut(text, room));
        if (blocks.size() <= MOST_BLOCKS) {
            return blocks;
        }
        List<Block> first = new ArrayList<>(blocks.subList(0, MOST_BLOCKS - 1));
        first.add(new Block(Text.NOTICE.strip(), true));
        return first;
    }

    private static String withoutRecords(String text) {
        return RECORD.matcher(text).replaceAll("");
    }

    private static List<BodyMerge.Written> entries(String record) {
        return ENTRY.matcher(record)
                .results()
                .limit(MOST_BLOCKS)
                .map(entry ->
                        new BodyMerge.Written(entry.group(2), !entry.group(1).isEmpty()))
                .toList();
    }

    private static String record(String title, List<BodyMerge.Written> written) {
        StringBuilder record = new StringBuilder("<!-- sluice wrote " + Blocks.fingerprint(title) + " ");
        written.forEach(block -> record.append(block.ticked() ? "*" : "").append(block.fingerprint()));
        return record.append(" -->").toString();
    }
}
