package dev.sluice.runner.internal.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.Sluice;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Comment;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of the local board. */
final class BoardCommands {
    private BoardCommands() {}

    /** The options that {@code add} and {@code edit} share. */
    static final class Fields {
        @Option(names = "--body", paramLabel = "TEXT", description = "What the agent should do.")
        Optional<String> body = Optional.empty();

        @Option(
                names = "--body-file",
                paramLabel = "FILE",
                description = "Read the body from a file, or - for standard input.")
        Optional<Path> bodyFile = Optional.empty();

        @Option(
                names = "--column",
                paramLabel = "COLUMN",
                description = "For a new card, by default where work starts.")
        Optional<String> column = Optional.empty();

        @Option(names = "--priority", paramLabel = "1-4", description = "From 1 (urgent) to 4 (low), or 0 for none.")
        Optional<Integer> priority = Optional.empty();

        @Option(
                names = "--blocked-by",
                paramLabel = "KEY",
                split = ",",
                description = "The cards that must finish first. Replaces any earlier ones; `none` clears them.")
        List<String> blockedBy = new ArrayList<>();

        @Option(
                names = "--parent",
                paramLabel = "KEY",
                description = "The card that this is a sub-issue of, which waits for it. `none` clears it.")
        Optional<String> parent = Optional.empty();

        @Option(
                names = "--attach",
                paramLabel = "FILE",
                description = "A file for the agent, of up to 10 MB. Replaces one of the same name.")
        List<Path> attach = new ArrayList<>();

        CardEdit.Builder toEdit(Optional<String> title, Terminal terminal) {
            if (body.isPresent() && bodyFile.isPresent()) {
                throw new UsageException("give --body or --body-file, not both");
            }
            CardEdit.Builder edit = CardEdit.builder()
                    .title(title)
                    .body(body.or(() -> bodyFile.map(file -> GivenFiles.text(file, terminal))))
                    .column(column)
                    .parent(parent.map(key -> key.strip().equalsIgnoreCase("none") ? "" : key))
                    .attach(GivenFiles.attachments(attach, terminal));
            priority.ifPresent(edit::priority);
            if (!blockedBy.isEmpty()) {
                edit.blockedBy(blockedBy.stream()
                        .map(String::strip)
                        .filter(key -> !key.isEmpty() && !key.equalsIgnoreCase("none"))
                        .toList());
            }
            return edit;
        }
    }

    @Command(name = "add", description = "Add a card to the local board, and print its key.")
    static final class Add extends Subcommand {
        @Parameters(paramLabel = "TITLE", description = "The title, in quotes.")
        String title = "";

        @Mixin
        Fields fields = new Fields();

        @Override
        int execute() {
            Setup setup = setup();
            CardEdit card = fields.toEdit(Optional.of(title), terminal()).build();
            try (Sluice sluice = setup.open()) {
                out().println(setup.onlyLocalBoard(sluice).add(card).key());
            }
            return ExitCode.OK;
        }
    }

    /** A command about one card, which no engine need have seen yet. */
    abstract static class CardCommand extends Subcommand {
        @Parameters(index = "0", paramLabel = "KEY", description = "The card, such as T-1.")
        String key = "";

        abstract void execute(LocalBoard board);

        @Override
        final int execute() {
            Setup setup = setup();
            try (Sluice sluice = setup.open()) {
                execute(setup.localBoardWith(sluice, key));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "edit", description = "Change a card on the local board.")
    static final class Edit extends CardCommand {
        @Option(names = "--title", paramLabel = "TEXT", description = "The new title.")
        Optional<String> title = Optional.empty();

        @Mixin
        Fields fields = new Fields();

        @Option(names = "--detach", paramLabel = "NAME", description = "Remove the attached files of this name.")
        List<String> detach = new ArrayList<>();

        @Override
        void execute(LocalBoard board) {
            CardEdit edit = fields.toEdit(title, terminal()).detach(detach).build();
            if (edit.equals(CardEdit.builder().build())) {
                throw new UsageException(
                        "say what to change: --title, --body, --body-file, --column, --priority, --blocked-by, "
                                + "--parent, --attach or --detach");
            }
            out().println("Changed " + board.edit(key, edit).key() + ".");
        }
    }

    @Command(name = "move", description = "Move a card on the local board.")
    static final class Move extends CardCommand {
        @Parameters(index = "1..*", arity = "1..*", paramLabel = "COLUMN", description = "The column's name.")
        List<String> column = new ArrayList<>();

        @Override
        void execute(LocalBoard board) {
            Card card = board.move(key, String.join(" ", column));
            out().println("Moved " + card.key() + " to " + card.column() + ".");
        }
    }

    @Command(
            name = "comment",
            description = "Comment on a card of the local board, for its agents or to give a /sluice command.",
            preprocessor = FreeText.class)
    static final class AddComment extends CardCommand {
        @Parameters(index = "1..*", arity = "0..*", paramLabel = "TEXT", description = "The comment.")
        List<String> words = new ArrayList<>();

        @Option(
                names = "--body-file",
                paramLabel = "FILE",
                description = "Read the comment from a file, or - for standard input.")
        Optional<Path> bodyFile = Optional.empty();

        @Option(names = "--attach", paramLabel = "FILE", description = "A file for the agent, of up to 10 MB.")
        List<Path> attach = new ArrayList<>();

        @Override
        void execute(LocalBoard board) {
            if (bodyFile.isPresent() && !words.isEmpty()) {
                throw new UsageException("give the text or --body-file, not both");
            }
            String text =
                    bodyFile.map(file -> GivenFiles.text(file, terminal())).orElse(String.join(" ", words));
            board.comment(key, text, GivenFiles.attachments(attach, terminal()));
            out().println("Commented on " + board.card(key).key() + ".");
        }
    }

    @Command(name = "show", description = "Show a card on the local board, with its files and its discussion.")
    static final class Show extends CardCommand {
        @Override
        void execute(LocalBoard board) {
            Card card = board.card(key);
            terminal().print(Terminal.Colour.BOLD, card.key() + ": " + Phrases.oneLine(card.title()));
            out().println("\nColumn: " + column(card));
            if (card.priority() > 0) {
                out().println("Priority: " + card.priority());
            }
            if (!card.blockers().isEmpty()) {
                out().println("Blocked by: " + blockers(card));
            }
            board.parent(key).ifPresent(parent -> out().println("Parent: " + summary(parent)));
            card.subIssues().forEach(child -> out().println("Sub-issue: " + summary(board.card(child.key()))));
            board.attachments(key).forEach(file -> out().println("Attached: " + Phrases.oneLine(file.name())));
            if (!card.body().isBlank()) {
                out().println("\n    " + Phrases.indented(card.body()));
            }
            for (Comment comment : board.discussion(key)) {
                out().println("\nComment by " + Phrases.oneLine(comment.author()) + ", "
                        + Phrases.time(comment.createdAt()) + ":");
                out().println("    " + Phrases.indented(comment.text()));
            }
        }

        private static String summary(Card card) {
            return card.key() + " (" + card.column() + ") " + Phrases.cut(card.title(), 80);
        }
    }

    @Command(name = "cards", description = "List the cards on the local board.")
    static final class Cards extends Subcommand {
        @Option(names = "--json", description = "Print a JSON array.")
        boolean json;

        @Override
        int execute() {
            Setup setup = setup();
            Map<String, List<Card>> cards = new LinkedHashMap<>();
            try (Sluice sluice = setup.open()) {
                setup.withLocalBoards()
                        .forEach(project -> cards.put(
                                project.name(),
                                sluice.localBoard(project.name()).cards()));
            }
            if (json) {
                out().println(asJson(cards));
            } else if (cards.values().stream().allMatch(List::isEmpty)) {
                out().println("The board is empty. Add a card with `sluice add \"TITLE\"`.");
            } else {
                asTable(cards).print(terminal());
            }
            return ExitCode.OK;
        }

        private static ArrayNode asJson(Map<String, List<Card>> byProject) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            byProject.forEach((project, cards) -> {
                Map<String, String> parents = parents(cards);
                cards.forEach(card -> array.addObject()
                        .put("key", card.key())
                        .put("title", card.title())
                        .put("column", card.column())
                        .put("project", project)
                        .put("priority", card.priority())
                        .put("archived", card.archived())
                        .put("parent", parents.get(card.key())));
            });
            return array;
        }

        private static Table asTable(Map<String, List<Card>> byProject) {
            Table table = new Table("PROJECT", "KEY", "TITLE", "COLUMN", "PRIORITY", "BLOCKED BY", "PARENT");
            byProject.forEach((project, cards) -> {
                Map<String, String> parents = parents(cards);
                cards.forEach(card -> table.row(
                        byProject.size() > 1 ? project : "",
                        card.key(),
                        Phrases.cut(card.title(), 60),
                        column(card),
                        card.priority() == 0 ? "" : String.valueOf(card.priority()),
                        blockers(card),
                        parents.getOrDefault(card.key(), "")));
            });
            return table;
        }

        /** From a sub-issue's key to its parent's. */
        private static Map<String, String> parents(List<Card> cards) {
            Map<String, String> parents = new HashMap<>();
            cards.forEach(card -> card.subIssues().forEach(child -> parents.put(child.key(), card.key())));
            return parents;
        }
    }

    private static String column(Card card) {
        return card.column() + (card.archived() ? " (archived)" : "");
    }

    private static String blockers(Card card) {
        return card.blockers().stream().map(Blocker::key).collect(Collectors.joining(", "));
    }
}
