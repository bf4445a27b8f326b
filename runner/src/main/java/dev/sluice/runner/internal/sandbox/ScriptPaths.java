package dev.sluice.runner.internal.sandbox;

import dev.sluice.runner.internal.rules.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the paths outside its worktree that a shell command names.
 *
 * @param folder where relative paths start, unless that is a worktree
 */
record ScriptPaths(Path home, Optional<Path> folder) {
    private static final Set<String> LEADING =
            Set.of("!", "{", "do", "elif", "else", "if", "then", "until", "while", "exec", "env", "time");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[\\w-]+=.*");
    private static final Pattern INTERPRETER = Pattern.compile("(.*/)?((ba|da|z)?sh|python[\\d.]*|node|ruby|perl)");
    private static final Pattern HOME = Pattern.compile("(?s)(?:~|\\$HOME|\\$\\{HOME})(/.*)");

    /** The programs that it runs by path, and the scripts that it gives to an interpreter. */
    List<Path> programs(String script) {
        return ShellWords.commands(script).stream()
                .map(ScriptPaths::fromProgram)
                .filter(words -> !words.isEmpty())
                .flatMap(words -> Stream.concat(
                        words.stream().limit(1).filter(program -> program.contains("/")), interpreted(words)))
                .flatMap(this::path)
                .toList();
    }

    /** The script that a call gives to an interpreter. */
    static Stream<String> interpreted(List<String> call) {
        return !call.isEmpty() && INTERPRETER.matcher(call.get(0)).matches()
                ? call.stream().skip(1).filter(word -> !word.startsWith("-")).limit(1)
                : Stream.empty();
    }

    /** A simple command without the keywords and assignments that come before its program. */
    static List<String> fromProgram(List<String> command) {
        return command.stream()
                .dropWhile(word ->
                        LEADING.contains(word) || ASSIGNMENT.matcher(word).matches())
                .toList();
    }

    /** Every word that could be a path. */
    List<Path> all(String script) {
        return ShellWords.commands(script).stream()
                .flatMap(List::stream)
                .flatMap(word -> inArgument(word).filter(path -> isMeant(word, path)))
                .toList();
    }

    /** A plain word that is also a folder's name, as in {@code npm test}, doesn't mean that folder. */
    static boolean isMeant(String word, Path path) {
        return word.contains("/") || Files.isRegularFile(path);
    }

    /** The path that an argument is, or that follows its {@code =}. */
    Stream<Path> inArgument(String word) {
        return path(ASSIGNMENT.matcher(word).matches() ? word.substring(word.indexOf('=') + 1) : word);
    }

    private Stream<Path> path(String word) {
        var inHome = HOME.matcher(word);
        return Operator.parse(inHome.matches() ? home + inHome.group(1) : word)
                .flatMap(
                        path -> path.isAbsolute() ? Stream.of(path) : folder.map(start -> start.resolve(path)).stream())
                .map(Path::normalize);
    }
}
