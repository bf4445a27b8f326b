package dev.sluice.runner.internal.description;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One line of Markdown. A template's own spelling must survive, so it is never parsed into a tree and written anew. */
record Line(String text, Kind kind) {
    enum Kind {
        HEADING,
        BOX,
        /** A fence, or a line between two. */
        CODE,
        TEXT
    }

    private static final Pattern FENCE = Pattern.compile(" *(`{3,}+(?!.*`)|~{3,}+).*");
    private static final Pattern HEADING =
            Pattern.compile(" {0,3}#{1,6}\\s.*|\\*\\*[^*]+\\*\\*\\s*(\\*?\\(.*\\)\\*?)?:?\\s*");
    private static final Pattern UNDERLINE = Pattern.compile(" {0,3}(={3,}|-{3,})\\s*");
    private static final Pattern BOX = Pattern.compile("^([\\s>]*+(?:(?:[-*+]|\\d{1,3}[.)])\\s++)?)\\[[ xX]](?![(:])");
    private static final Pattern SPAN_OR_COMMENT = Pattern.compile("`[^`]*+`|<!--");

    /** The lines without HTML comments. A fence that is left open is closed, since it would swallow what follows. */
    static List<Line> of(String markdown) {
        List<Line> lines = new ArrayList<>();
        String fence = "";
        boolean inComment = false;
        List<String> raws = markdown.lines().toList();
        long lastClose =
                markdown.substring(0, markdown.lastIndexOf("-->") + 1).lines().count() - 1;
        for (int i = 0; i < raws.size(); i++) {
            String raw = raws.get(i);
            Matcher marker = FENCE.matcher(raw);
            if (!fence.isEmpty()) {
                fence = marker.matches() && raw.strip().equals(marker.group(1)) && raw.contains(fence) ? "" : fence;
                lines.add(new Line(raw, Kind.CODE));
            } else if (!inComment && marker.matches()) {
                fence = marker.group(1);
                lines.add(new Line(raw, Kind.CODE));
            } else {
                StringBuilder shown = new StringBuilder();
                inComment = show(raw, inComment, i < lastClose, shown);
                if (raw.isBlank() || !shown.toString().isBlank()) {
                    add(shown.length() == raw.length() ? raw : shown.toString().stripTrailing(), lines);
                }
            }
        }
        if (!fence.isEmpty()) {
            lines.add(new Line(fence, Kind.CODE));
        }
        return lines;
    }

    /** Appends what lies outside comments, and returns whether one is still open. Within a line, one that never closes is text. */
    private static boolean show(String raw, boolean inComment, boolean closesLater, StringBuilder shown) {
        Matcher next = SPAN_OR_COMMENT.matcher(raw);
        int at = 0;
        boolean open = inComment;
        while (open ? raw.indexOf("-->", at) >= 0 : next.find(at)) {
            if (open) {
                at = raw.indexOf("-->", at) + "-->".length();
                open = false;
            } else {
                open = next.group().equals("<!--")
                        && (closesLater
                                || raw.substring(0, next.start()).isBlank()
                                || raw.indexOf("-->", next.end()) >= 0);
                shown.append(raw, at, open ? next.start() : next.end());
                at = next.end();
            }
        }
        shown.append(open ? "" : raw.substring(at));
        return open;
    }

    /** A heading and its underline count as one line. */
    private static void add(String text, List<Line> lines) {
        int last = lines.size() - 1;
        if (last >= 0 && lines.get(last).isProse() && UNDERLINE.matcher(text).matches()) {
            lines.set(last, new Line(lines.get(last).text + "\n" + text, Kind.HEADING));
        } else if (BOX.matcher(text).find()) {
            lines.add(new Line(text, Kind.BOX));
        } else {
            lines.add(new Line(text, HEADING.matcher(text).matches() ? Kind.HEADING : Kind.TEXT));
        }
    }

    /** Blank lines outside code are kept one at a time. */
    static String join(List<Line> lines) {
        List<Line> kept = new ArrayList<>();
        for (Line line : lines) {
            if (!line.isBlank()
                    || (!kept.isEmpty() && !kept.get(kept.size() - 1).isBlank())) {
                kept.add(line);
            }
        }
        return kept.stream().map(Line::text).collect(Collectors.joining("\n")).stripTrailing();
    }

    /** The lines, split before each heading. */
    static List<List<Line>> sections(List<Line> lines) {
        List<List<Line>> sections = new ArrayList<>();
        for (Line line : lines) {
            if (line.kind == Kind.HEADING || sections.isEmpty()) {
                sections.add(new ArrayList<>());
            }
            sections.get(sections.size() - 1).add(line);
        }
        return sections;
    }

    boolean isBlank() {
        return kind == Kind.TEXT && text.isBlank();
    }

    boolean isProse() {
        return kind == Kind.TEXT && !text.isBlank();
    }

    /** Some templates keep their boxes in a code block. */
    Line unticked() {
        return new Line(BOX.matcher(text).replaceFirst("$1[ ]"), kind);
    }

    /** What the line says, apart from its markup, its tick and its letter case. */
    String words() {
        return unticked()
                .text
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", " ")
                .strip();
    }
}
