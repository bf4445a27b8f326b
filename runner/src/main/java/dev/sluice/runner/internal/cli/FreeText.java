package dev.sluice.runner.internal.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Puts the key and the text of a {@code KEY TEXT} command behind {@code --}, so that the text arrives whole or is refused.
 * Left alone, the parser reads "-print it" as {@code -p}, and takes a {@code -v} out of the middle of a sentence.
 */
final class FreeText implements IParameterPreprocessor {
    private static final String END = "--";
    private static final Pattern LIKE_AN_OPTION = Pattern.compile("--?\\p{Alpha}\\S*");

    @Override
    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    public boolean preprocess(
            Stack<String> args, CommandSpec command, @Nullable ArgSpec none, Map<String, Object> info) {
        List<String> options = new ArrayList<>();
        List<String> words = new ArrayList<>();
        boolean textEnded = false;
        while (!args.isEmpty() && !args.peek().equals(END)) {
            String arg = args.pop();
            OptionSpec option = command.optionsMap().get(arg.split("=", 2)[0]);
            boolean isWholeText = words.size() == 1 && (args.isEmpty() || isOption(args.peek(), command));
            if (option != null || (LIKE_AN_OPTION.matcher(arg).matches() && !isWholeText)) {
                options.add(arg);
                if (option != null && option.arity().min() > 0 && !arg.contains("=") && !args.isEmpty()) {
                    options.add(args.pop());
                }
                textEnded = words.size() > 1;
            } else if (textEnded) {
                throw new ParameterException(
                        command.commandLine(),
                        "an option stands inside the text (" + String.join(" ", options)
                                + "). Put the text in quotes.");
            } else {
                words.add(arg);
            }
        }
        if (args.isEmpty()) {
            args.push(END);
        }
        // The top of the stack is the next argument.
        Collections.reverse(words);
        Collections.reverse(options);
        args.addAll(args.size() - 1, words);
        args.addAll(options);
        return false;
    }

    private static boolean isOption(String arg, CommandSpec command) {
        return command.optionsMap().containsKey(arg.split("=", 2)[0]);
    }
}
