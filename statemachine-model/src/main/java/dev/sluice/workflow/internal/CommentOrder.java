package dev.sluice.workflow.internal;

import dev.sluice.workflow.Command;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a comment that begins with {@code /sluice} asks for.
 *
 * @param command empty if Sluice knows none of that name
 * @param text the words for the agent, or the commit that an approval names
 */
public record CommentOrder(Optional<Command> command, String text) {
    private static final String BLANK = "[\\h\\u200b\\ufeff]";

    /** People copy a command from Sluice's comments, where it stands in backticks. An editor may escape the slash. */
    private static final Pattern ORDER = Pattern.compile(
            "(?i)" + BLANK + "*+(?<open>`?)\\\\?/sluice(?![\\w/-])(?!\\.\\w)\\h*+(?<name>[\\p{L}\\w-]*+)(?<close>`?)"
                    + "(?:[:,.!](?!\\S))?(?<rest>.*)",
            Pattern.DOTALL);

    private static final Pattern SKIPPED = Pattern.compile(BLANK + "*+(>.*)?", Pattern.DOTALL);

    /** Only the first line counts, after any quotation, so that a comment can mention a command without giving it. */
    public static Optional<CommentOrder> parse(String comment) {
        List<String> lines =
                comment.lines().dropWhile(SKIPPED.asMatchPredicate()).toList();
        Matcher order = ORDER.matcher(lines.isEmpty() ? "" : lines.get(0));
        if (!order.matches()) {
            return Optional.empty();
        }
        Optional<Command> command = Stream.of(Command.values())
                .filter(known -> known.name().equalsIgnoreCase(order.group("name")))
                .findFirst();
        boolean quoted = !order.group("open").isEmpty();
        String rest = order.group("rest").replace('\u00a0', ' ').strip();
        boolean goesOnAfterQuote =
                quoted && !rest.isEmpty() && (!order.group("close").isEmpty() || rest.indexOf('`') < rest.length() - 1);
        if (quoted && order.group("close").isEmpty()) {
            rest = rest.replaceFirst("`", "");
        }
        if (command.filter(CommentOrder::takesWords).isPresent()) {
            String words = rest + "\n" + String.join("\n", lines.subList(1, lines.size()));
            return Optional.of(new CommentOrder(command, words.strip()));
        }
        return goesOnAfterQuote
                ? Optional.empty()
                : Optional.of(new CommentOrder(command, rest.replace("`", "").replaceFirst("\\.$", "")));
    }

    /** Whether the command is nothing without words for the agent. */
    public static boolean takesWords(Command command) {
        return command == Command.REPLY || command == Command.REVISE;
    }

    /** How a comment gives the command, in Markdown. */
    public static String usage(Command command) {
        return "`/sluice " + command.name().toLowerCase(Locale.ROOT) + (takesWords(command) ? " TEXT`" : "`");
    }
}
