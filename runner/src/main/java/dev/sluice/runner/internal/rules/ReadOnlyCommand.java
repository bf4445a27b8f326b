package dev.sluice.runner.internal.rules;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Catches an operator's mistake: a verify command that would plainly change production, which no sandbox prevents. */
public final class ReadOnlyCommand {
    private static final Pattern VERB = Pattern.compile(
            "(?i)(\\S*bin/)?(rm|apply|create|delete|deploy|destroy|drop|kill"
                    + "|merge|migrate|patch|publish|push|reboot|restart|rollback|scale|start|stop|undo|up|update|upgrade)");

    /** With one of these words, a command's other words are only names and patterns. */
    private static final Pattern LOOK =
            Pattern.compile("(?i)(\\S*/)?(\\[+|case|cat|cmp|curl|cut|describe|diff|echo|fetch|for"
                    + "|get|grep|head|history|info|inspect|jq|list|logs?|ls|printf|ps|sed|select|set|show|status|tail|test|tr|view"
                    + "|wait|watch|wc)(-.*)?");

    private static final Pattern WRITING_REQUEST =
            Pattern.compile("^(?:curl|gh) (?:.* )?((?:-[a-z]*X|--request|--method)[ =]?(?i:POST|PUT|PATCH|DELETE))\\b");

    private ReadOnlyCommand() {}

    /** Why the command may not be run, if so. It completes a sentence that begins with the command's name. */
    public static Optional<String> refusal(String command) {
        return changes(command)
                .findFirst()
                .map(word -> "must be read-only, but '" + word
                        + "' changes things. If it doesn't here, put the check in a script and name that.");
    }

    /** A quoted argument may be a command for another shell, host or database. */
    private static Stream<String> changes(String script) {
        return ShellWords.commands(script).stream()
                .flatMap(words -> Stream.concat(
                        WRITING_REQUEST
                                .matcher(String.join(" ", words))
                                .results()
                                .map(found -> found.group(1)),
                        doing(words)
                                .flatMap(word -> word.matches("(?s)[^= ]+ .*")
                                        ? changes(word)
                                        : Stream.of(word).filter(VERB.asMatchPredicate()))));
    }

    private static Stream<String> doing(List<String> words) {
        return words.stream().anyMatch(LOOK.asMatchPredicate()) ? Stream.empty() : words.stream();
    }
}
