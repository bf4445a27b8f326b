package dev.sluice.runner.internal.rules;

import java.util.Optional;
import java.util.regex.Pattern;

/** Catches an operator's mistake: a verify command that would plainly change production with its credentials. */
public final class ReadOnlyCommand {
    /**
     * Group 1 is a change, and group 2 a quoted script. The other matches are passed over: the arguments of a LOOK, which only reads,
     * a comment, and any other shell WORD, whole, so that a verb in a path, a URL or a pattern counts for nothing.
     */
    private static final Pattern PHRASE = Pattern.compile("""
            (?isx) (?:[\\w/]*bin/)? (?:
                (?:(?:curl|gh) ARGS (?=METHOD) | curl ARGS (?=BODY) | (?!-))
                (METHOD | BODY | (?:rm|apply|create|delete|destroy|down|drain|drop|insert|kill|merge|migrate|patch|promote|publish|push
                  |reboot|restart|rollback|scale|start|stop|sync|undo|uninstall|up|update|upgrade|upload|helm\\ install|kubectl\\ set
                  |(?<=\\w\\ )(?:create|delete|put|terminate|update)-[a-z-]+
                  |(?:deploy|(?:[\\w./]*/)?deploy\\.sh)(?!ARGS (?:LOOK|"\\$))) END)
              | (?:LOOK|\\)"?) (?:\\h|WORD)*+
            ) | ['"]((?<=')[^'\\ ]*+\\ [^']*+|(?<=")[^"\\ ]*+\\ [^"]*+)['"] END | \\#[^\\n]* | WORD""".replace(
                    "METHOD", "(?-i:-[a-z]*X|--request|--method)[\\ =]?(?:POST|PUT|PATCH|DELETE) END")
            .replace("BODY", "(?-i:-[dFT]|--data|--form|--json)")
            .replace("LOOK", """
                    (?<!-n\\ )(?:\\[+|case|cmp|curl|cut|echo|for|head|jq|printf|sed|set|tail|test|tr|wc|(?:cat|describe|diff|fetch|get
                    |grep|history|info|inspect|list|logs?|ls|ps|select|show|status|view|wait|watch)(?:-[\\w-]+)?) END""")
            .replace("ARGS", "(?:\\h++WORD)*?\\h++")
            .replace("WORD", "(?!\\#)(?:'[^']*'|\"(?!\\$\\([^()\"]*\\)\")(?:\\\\.|[^\"])*+\"|\\\\.|>&|[^\\s;&|()`])++")
            .replace("END", "(?![^\\s;&|()`<>])"));

    private ReadOnlyCommand() {}

    /** Why the command may not be run, if so. It completes a sentence that begins with the command's name. */
    public static Optional<String> refusal(String command) {
        return PHRASE.matcher(command)
                .results()
                .flatMap(phrase -> Optional.ofNullable(phrase.group(1))
                        .map(word -> "must be read-only, but '" + word
                                + "' changes things. If it doesn't here, put the check in a script and name that.")
                        .or(() -> Optional.ofNullable(phrase.group(2)).flatMap(ReadOnlyCommand::refusal))
                        .stream())
                .findFirst();
    }
}
