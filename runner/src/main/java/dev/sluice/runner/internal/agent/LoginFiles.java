package dev.sluice.runner.internal.agent;

import dev.sluice.runner.AgentProgram;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How a built-in program logs in, and what it keeps in the folder of its credentials. */
enum LoginFiles {
    /** A variable moves the credentials and their locks apart from the settings. */
    CLAUDE(
            "auth login",
            ".claude",
            ".credentials.json",
            "",
            "[.](oauth_refresh|storage-write)[.]lock([.]owner([.]tmp[.]\\w+)?)?|[.]credentials[.]json[.]tmp[.]\\w+"),

    /** It follows a link to its credentials, and replaces and locks them where they lie. */
    CODEX("login", ".codex", "auth.json", "auth.lock auth.json.lock", "[.]auth-\\w+");

    private final String arguments;
    private final String folder;
    private final String credentials;
    private final String locks;
    private final Pattern passing;

    LoginFiles(String arguments, String folder, String credentials, String locks, String passing) {
        this.arguments = arguments;
        this.folder = folder;
        this.credentials = credentials;
        this.locks = locks;
        this.passing = Pattern.compile(passing);
    }

    static Optional<LoginFiles> of(AgentProgram.Type type) {
        return switch (type) {
            case CLAUDE -> Optional.of(CLAUDE);
            case CODEX -> Optional.of(CODEX);
            case COMMAND, ACP -> Optional.empty();
        };
    }

    /** What makes the program log in. */
    List<String> arguments() {
        return List.of(arguments.split(" "));
    }

    /** The program's folder in a home. */
    String folder() {
        return folder;
    }

    String credentials() {
        return credentials;
    }

    /** The empty files that stay, and that every process must lock the same one of. */
    List<String> locks() {
        return locks.isEmpty() ? List.of() : List.of(locks.split(" "));
    }

    /** Whether the program makes something of this name for the length of a refresh. */
    boolean isPassing(String name) {
        return passing.matcher(name).matches();
    }
}
