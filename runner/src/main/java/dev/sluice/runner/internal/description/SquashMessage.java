package dev.sluice.runner.internal.description;

import dev.sluice.runner.internal.description.Line.Kind;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the body of a squash commit from a pull request's description. */
public final class SquashMessage {
    private SquashMessage() {}

    /** What was written into the template stays. Its boxes, its own words and its empty sections go. */
    public static String of(String key, String title, String body, Optional<String> template) {
        String text = template.map(form -> withoutForm(body, new TemplateForm(form, key).ownWords(), "Refs " + key))
                .orElse(body);
        String fitted = Titles.isConventional(title) ? Prose.wrapped(text) : text;
        return fitted.equals(body) ? body : Prose.inertDescription(fitted, key);
    }

    private static String withoutForm(String body, Set<String> ownWords, String reference) {
        List<Line> lines = Line.of(body);
        List<Line> written = new ArrayList<>();
        boolean inBox = false;
        for (List<Line> block : blocks(lines)) {
            Line first = block.get(0);
            inBox = first.kind() == Kind.BOX
                    || (inBox && first.isProse() && first.text().startsWith(" "));
            boolean cameWithForm = (first.isProse() || first.kind() == Kind.CODE)
                    && block.stream().allMatch(line -> ownWords.contains(line.words()));
            if (!inBox && !cameWithForm && !first.text().equals(reference)) {
                written.addAll(block);
            }
        }
        List<Line> kept = Line.sections(written).stream()
                .filter(section -> section.stream().anyMatch(SquashMessage::saysSomething))
                .flatMap(List::stream)
                .toList();
        boolean refers = lines.stream().anyMatch(line -> line.text().equals(reference));
        return Prose.paragraphs(refers ? reference : "", Line.join(kept));
    }

    /** Each line alone, except that code stays together. */
    private static List<List<Line>> blocks(List<Line> lines) {
        List<List<Line>> blocks = new ArrayList<>();
        boolean afterCode = false;
        for (Line line : lines) {
            if (!afterCode || line.kind() != Kind.CODE) {
                blocks.add(new ArrayList<>());
            }
            blocks.get(blocks.size() - 1).add(line);
            afterCode = line.kind() == Kind.CODE;
        }
        return blocks;
    }

    private static boolean saysSomething(Line line) {
        return line.kind() != Kind.HEADING
                && !line.words().isEmpty()
                && !line.text().matches(" *(```|~~~).*");
    }
}
