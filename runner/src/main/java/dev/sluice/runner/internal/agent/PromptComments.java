package dev.sluice.runner.internal.agent;

import dev.sluice.port.Comment;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.internal.CommentOrder;
import dev.sluice.workflow.internal.Prose;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses the comments that an agent is shown, and words each with its author, time and thread. */
final class PromptComments {
    private static final int MOST = 100;
    private static final int CHARACTERS_EACH = 10_000;
    private static final int CHARACTERS_TOGETHER = 50_000;
    private static final int AUTHOR_CHARACTERS = 100;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /**
     * A teammate's words, without the command that they came with.
     *
     * @param afterGuidance the number of the guidance that an earlier comment last gave, or 0
     */
    private record Said(Comment comment, Optional<Command> command, String words, int afterGuidance) {}

    private final List<Comment> all;
    private final Excerpts excerpts;
    private final List<Said> said = new ArrayList<>();

    /** The guidance has its own place in the prompt, so the commands that gave it aren't repeated. */
    PromptComments(List<Comment> all, List<String> guidance, Excerpts excerpts) {
        this.all = all;
        this.excerpts = excerpts;
        List<String> given =
                guidance.stream().map(excerpts::clean).map(PromptComments::gist).toList();
        List<Comment> teammates = all.stream()
                .filter(comment -> comment.source() == Comment.Source.TEAMMATE)
                .sorted(Comparator.comparing(Comment::createdAt))
                .toList();
        Set<String> strangers = all.stream()
                .filter(comment -> comment.source() == Comment.Source.STRANGER)
                .flatMap(comment -> excerpts.clean(comment.text()).lines())
                .map(PromptComments::unmarked)
                .filter(line -> !line.isEmpty())
                .collect(Collectors.toSet());
        int lastGuidance = 0;
        for (Comment comment : teammates) {
            String text = excerpts.clean(comment.text());
            Optional<CommentOrder> order = CommentOrder.parse(text);
            Optional<Command> command = order.flatMap(CommentOrder::command);
            String words = command.isEmpty() ? text : words(text, order.orElseThrow(), command.orElseThrow());
            int number = given.indexOf(gist(words)) + 1;
            if (!words.isEmpty() && (command.isEmpty() || number == 0)) {
                said.add(new Said(comment, command, withoutQuotations(words, strangers), lastGuidance));
            }
            lastGuidance = Math.max(lastGuidance, number);
        }
    }

    /** The newest that fit, oldest first. */
    List<String> shown() {
        int first = oldestThatFits();
        if (first > 0) {
            excerpts.leaveOut(first == 1 ? "comment 1, the oldest" : "comments 1 to " + first + ", the oldest");
        }
        return IntStream.range(first, said.size())
                .mapToObj(i -> heading(i + 1, said.get(i)) + "\n"
                        + excerpts.start(said.get(i).words(), CHARACTERS_EACH, "comment " + (i + 1)))
                .toList();
    }

    private int oldestThatFits() {
        int room = CHARACTERS_TOGETHER;
        for (int i = said.size() - 1; i >= 0; i--) {
            room -= Math.min(CHARACTERS_EACH, Excerpts.length(said.get(i).words()));
            if (room < 0 || said.size() - i > MOST) {
                return i + 1;
            }
        }
        return 0;
    }

    private String heading(int number, Said one) {
        Comment comment = one.comment();
        return "Comment " + number + ", by " + excerpts.quoted(comment.author(), AUTHOR_CHARACTERS) + ", "
                + TIME.format(comment.createdAt())
                + comment.thread().map(id -> ", in reply to " + nameOf(id)).orElse("")
                + one.command()
                        .map(command -> ", given with /sluice " + Words.of(command))
                        .orElse("")
                + (one.afterGuidance() > 0 ? ", later than guidance " + one.afterGuidance() : "")
                + (comment.edited() ? ", edited since" : "")
                + ":";
    }

    private String nameOf(String id) {
        boolean isSluices =
                all.stream().anyMatch(comment -> comment.id().equals(id) && comment.source() == Comment.Source.SLUICE);
        return IntStream.range(0, said.size())
                .filter(i -> said.get(i).comment().id().equals(id))
                .mapToObj(i -> "comment " + (i + 1))
                .findFirst()
                .orElse(isSluices ? "a comment of Sluice's that isn't shown" : "a comment that isn't shown");
    }

    private static String words(String text, CommentOrder order, Command command) {
        if (CommentOrder.takesWords(command)) {
            return order.text();
        }
        // People give their reason below a command that takes none. An approval's own line names only a commit.
        String below = text.lines()
                .dropWhile(line -> CommentOrder.parse(line).isEmpty())
                .skip(1)
                .collect(Collectors.joining("\n"));
        return Prose.paragraphs(command == Command.APPROVE ? "" : order.text(), below);
    }

    /** GitHub's Quote reply copies a whole comment, even into an answer that rejects it. */
    private static String withoutQuotations(String words, Set<String> strangers) {
        return words.lines()
                .map(line -> line.stripLeading().startsWith(">") && strangers.contains(unmarked(line))
                        ? "> (a quotation of someone outside the team)"
                        : line)
                .collect(Collectors.joining("\n"));
    }

    private static String unmarked(String line) {
        return gist(line.replaceFirst("^[\\s>]++", ""));
    }

    private static String gist(String text) {
        return Prose.line(text, Integer.MAX_VALUE);
    }
}
