package dev.sluice.runner.internal.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits a shell command into its simple commands and their words, closely enough to find the paths in it. */
public final class ShellWords {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<break>[;&|()`\\n])|(?<space>\\s|\\\\\\n|[<>]&?)|'(?<single>[^']*+)'?|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\"?|\\\\(?<escaped>.)|(?<comment>(?<!\\S)#[^\\n]*+)|.",
            Pattern.DOTALL);

    private static final Pattern SUBSTITUTION =
            Pattern.compile("(?:(?!\\$\\(|`).)*+(?:\\$\\((.*)\\)|`(.*)`)", Pattern.DOTALL);

    private final List<List<String>> commands = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();

    private ShellWords() {}

    public static List<List<String>> commands(String script) {
        ShellWords split = new ShellWords();
        Matcher token = TOKEN.matcher(script);
        while (token.find()) {
            split.add(token);
        }
        split.endCommand();
        return split.commands;
    }

    private void add(Matcher token) {
        if (token.group("break") != null) {
            endCommand();
        } else if (token.group("space") != null || token.group("comment") != null) {
            endWord();
        } else if (token.group("double") != null) {
            word.append(token.group("double"));
            Matcher inner = SUBSTITUTION.matcher(token.group("double"));
            if (inner.lookingAt()) {
                commands.addAll(commands(Objects.requireNonNullElse(inner.group(1), inner.group(2))));
            }
        } else {
            word.append(Stream.of(token.group("single"), token.group("escaped"), token.group())
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
        }
    }

    private void endWord() {
        if (!word.isEmpty()) {
            words.add(word.toString());
            word.setLength(0);
        }
    }

    private void endCommand() {
        endWord();
        if (!words.isEmpty()) {
            commands.add(List.copyOf(words));
            words.clear();
        }
    }
}
