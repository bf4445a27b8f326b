package dev.sluice.runner.internal.agent;

import dev.sluice.port.Attachment;
import dev.sluice.port.Background;
import dev.sluice.port.Progress;
import dev.sluice.port.RelatedIssue;
import dev.sluice.workflow.JobOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The variables that hold a ticket's comments, related issues and files, and what was left out of them. */
final class PromptBackground {
    private static final int PARENT_CHARACTERS = 20_000;
    private static final int MOST_RELATED = 50;
    private static final int MOST_WITHHELD_FILES = 100;
    private static final int LINE_CHARACTERS = 300;
    private static final int LINK_CHARACTERS = 1000;

    private final Fences fences;
    private final Excerpts excerpts;

    private PromptBackground(Fences fences, Excerpts excerpts) {
        this.fences = fences;
        this.excerpts = excerpts;
    }

    static Map<String, Object> of(Surroundings surroundings, JobOrder order, Fences fences) {
        return new PromptBackground(fences, new Excerpts(surroundings.secrets()))
                .values(surroundings.background(), surroundings.files(), order);
    }

    private Map<String, Object> values(Background background, List<AttachedFile> files, JobOrder order) {
        Map<String, Object> values = new TreeMap<>();
        values.put(
                "comments",
                new PromptComments(background.comments(), order.guidance(), excerpts)
                        .shown().stream()
                                .map(comment -> fences.around("comment", comment))
                                .collect(Collectors.joining("\n\n")));
        values.put(
                "parent",
                fences.around("parent", background.parent().map(this::parent).orElse("")));
        values.put(
                "subIssues",
                list(
                        "subIssues",
                        excerpts.first(background.subIssues(), MOST_RELATED, "sub-issues").stream()
                                .map(issue -> "[" + progress(issue.progress()) + "] " + headline(issue))));
        values.put(
                "blockers",
                list(
                        "blockers",
                        excerpts.first(background.blockers(), MOST_RELATED, "blockers").stream()
                                .map(this::headline)));
        values.put(
                "attachments",
                list(
                        "attachments",
                        only(AttachedFile.Given.class, files, file -> file.path() + " is " + name(file.attachment()))));
        List<String> withheld =
                only(AttachedFile.Withheld.class, files, this::withheld).toList();
        Stream<String> missing =
                excerpts
                        .first(withheld, MOST_WITHHELD_FILES, "files that are left out, which aren't named here")
                        .stream();
        Stream<String> unlisted =
                background.omissions().stream().map(omission -> excerpts.line(omission, LINE_CHARACTERS));
        values.put(
                "leftOut",
                list(
                        "leftOut",
                        Stream.of(unlisted, missing, excerpts.leftOut().stream())
                                .flatMap(Function.identity())));
        return values;
    }

    private String parent(RelatedIssue parent) {
        return headline(parent)
                + (isWithheld(parent)
                        ? ""
                        : "\n\n"
                                + excerpts.start(
                                        excerpts.clean(parent.body()), PARENT_CHARACTERS, "the parent's body"));
    }

    private String headline(RelatedIssue issue) {
        String key = excerpts.line(issue.key(), LINE_CHARACTERS);
        if (!isWithheld(issue)) {
            return key + ": " + excerpts.line(issue.title(), LINE_CHARACTERS);
        }
        return key
                + (issue.progress() == Progress.UNKNOWN
                        ? " (the board doesn't show its text)"
                        : " (its text is withheld, because someone outside the team wrote it)");
    }

    private static boolean isWithheld(RelatedIssue issue) {
        return issue.title().isEmpty();
    }

    private static String progress(Progress progress) {
        return progress == Progress.COMPLETED ? "done" : Words.of(progress);
    }

    private String withheld(AttachedFile.Withheld file) {
        return "the file " + name(file.attachment()) + ", because " + excerpts.line(file.reason(), LINE_CHARACTERS);
    }

    private String name(Attachment attachment) {
        return excerpts.quoted(attachment.name(), LINE_CHARACTERS) + ", linked as "
                + excerpts.quoted(attachment.url(), LINK_CHARACTERS);
    }

    private static <T> Stream<String> only(Class<T> kind, List<AttachedFile> files, Function<T, String> wording) {
        return files.stream().filter(kind::isInstance).map(kind::cast).map(wording);
    }

    private String list(String name, Stream<String> lines) {
        return fences.around(name, lines.map(line -> "- " + line).collect(Collectors.joining("\n")));
    }
}
