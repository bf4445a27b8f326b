package dev.sluice.runner.internal.description;

import dev.sluice.runner.internal.description.Line.Kind;
import dev.sluice.workflow.internal.Prose;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pull request template, as a form that holds an agent's summary whether or not the agent wrote it in that shape. */
public final class TemplateForm {
    /** A line such as {@code Fixes # (issue)}, which waits for the ticket's number. */
    private static final Pattern CLOSING_LINE = Pattern.compile(
            "(?i)\\s*(?:[-*]\\s+)?(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\\s*(?:#\\s*\\S*(?: ?[(<\\[{].*)?|[(<\\[{].*)?\\s*");

    /** What a heading asks for, in the order in which a summary fits it. */
    private static final List<Pattern> WANTS_SUMMARY = Stream.of(
                    "summary|description|describe|overview",
                    "what|changes?|new behaviou?r|about",
                    "why|motivation|context|purpose|details")
            .map(words -> Pattern.compile("\\b(" + words + ")\\b"))
            .toList();

    private static final Pattern WANTS_ELSE =
            Pattern.compile("\\b(types?|kind|checklist|breaking|current|test\\w*|screenshots?|release|user facing)\\b");

    /** A shorter line of prose may turn up in a summary by chance. */
    private static final int TELLING_LENGTH = 25;

    private final String key;
    private final List<Line> blank;

    public TemplateForm(String template, String key) {
        this.key = key;
        this.blank = Line.of(Prose.inertDescription(Line.join(Line.of(template)), key)).stream()
                .map(line -> line.isProse() && CLOSING_LINE.matcher(line.text()).matches()
                        ? new Line("Refs " + key, Kind.TEXT)
                        : line.unticked())
                .toList();
    }

    /** The body with its summary moved into the form. Sluice's own lines come first, where they answer none of its headings. */
    public String describe(String body, String summary) {
        int at = summary.isEmpty() ? -1 : ("\n\n" + body + "\n\n").indexOf("\n\n" + summary + "\n\n");
        if (at < 0) {
            return Prose.paragraphs(body, filled(""));
        }
        return Prose.paragraphs(body.substring(0, at), body.substring(at + summary.length()), filled(summary));
    }

    /** The words of each line of prose or code that the form comes with. */
    Set<String> ownWords() {
        return blank.stream()
                .filter(line -> line.isProse() || line.kind() == Kind.CODE)
                .map(Line::words)
                .collect(Collectors.toSet());
    }

    private String filled(String summary) {
        List<Line> said = Line.of(summary);
        Set<String> words = said.stream().map(Line::words).collect(Collectors.toSet());
        List<List<Line>> sections = Line.sections(blank);
        List<List<Line>> missing = sections.stream()
                .filter(section -> section.stream().noneMatch(line -> tells(line) && words.contains(line.words())))
                .toList();
        String text = missing.size() == sections.size()
                ? around(Line.join(said), sections)
                : Prose.paragraphs(Line.join(said), joined(missing.stream().filter(TemplateForm::asksForSomething)));
        // Text that was apart, or had a comment in it, may now read as a closing phrase.
        return Prose.inertDescription(text, key);
    }

    private static boolean tells(Line line) {
        return line.isProse()
                ? line.words().length() >= TELLING_LENGTH
                : line.kind() != Kind.CODE && !line.words().isEmpty();
    }

    private static boolean asksForSomething(List<Line> section) {
        return section.stream().anyMatch(line -> line.kind() == Kind.HEADING || line.kind() == Kind.BOX);
    }

    /** The whole form, with the summary under the heading that fits it best, or else above it all. */
    private static String around(String summary, List<List<Line>> sections) {
        Optional<Integer> place = WANTS_SUMMARY.stream()
                .flatMap(wanted -> Stream.iterate(0, i -> i < sections.size(), i -> i + 1)
                        .filter(i -> takes(sections.get(i), wanted)))
                .findFirst();
        if (place.isEmpty()) {
            return Prose.paragraphs(summary, joined(sections.stream()));
        }
        List<Line> section = sections.get(place.get());
        return Prose.paragraphs(
                joined(sections.stream().limit(place.get())),
                section.get(0).text(),
                summary,
                Line.join(section.subList(1, section.size())),
                joined(sections.stream().skip(place.get() + 1L)));
    }

    private static boolean takes(List<Line> section, Pattern wanted) {
        Line heading = section.get(0);
        return heading.kind() == Kind.HEADING
                && wanted.matcher(heading.words()).find()
                && !WANTS_ELSE.matcher(heading.words()).find();
    }

    private static String joined(Stream<List<Line>> sections) {
        return Line.join(sections.flatMap(List::stream).toList());
    }
}
