package dev.sluice.runner.internal.agent;

import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Writes a long text as numbered files, each of which an agent's tool reads in one call with nothing cut. */
final class PagedText {
    /** Claude's Read refuses more than 25,000 tokens, and dense text has nearly one to a byte. */
    private static final int MOST_BYTES = 24_000;

    private static final int MOST_LINES = 1500;
    private static final int WIDTH = 1000;
    private static final String CONTINUED = "↪";

    private final Path folder;
    private final String name;
    private final StringBuilder page = new StringBuilder();
    private int number = 1;
    private int bytes;
    private int lines;
    private boolean inLine;

    /** The files are {@code NAME-1.txt} and so on. */
    PagedText(Path folder, String name) {
        this.folder = folder;
        this.name = name;
    }

    /** Adds a line, or a part of one, and returns the page on which it begins. */
    int add(String text) {
        String rest = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
        int first = 0;
        int from = 0;
        do {
            int to = Math.min(rest.length(), from + WIDTH);
            to += to < rest.length() && Character.isLowSurrogate(rest.charAt(to)) ? 1 : 0;
            addRow((inLine || from > 0 ? CONTINUED : "") + rest.substring(from, to) + "\n");
            first = from == 0 ? number : first;
            from = to;
        } while (from < rest.length());
        inLine = !text.endsWith("\n");
        return first;
    }

    /** The page that the latest text ended on. */
    int last() {
        return number;
    }

    /** Writes the last page. */
    void finish() {
        Disk.makeFolder(folder);
        Disk.write(file(number), page.toString());
    }

    Path file(int page) {
        return folder.resolve(name + "-" + page + ".txt");
    }

    private void addRow(String row) {
        int size = row.getBytes(StandardCharsets.UTF_8).length;
        if (bytes + size > MOST_BYTES || lines == MOST_LINES) {
            finish();
            page.setLength(0);
            bytes = 0;
            lines = 0;
            number++;
        }
        page.append(row);
        bytes += size;
        lines++;
    }
}
