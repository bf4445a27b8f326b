package dev.sluice.runner.internal.git;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What Sluice takes from the operator's git settings: who commits, how commits are signed, and how ssh is run. */
record Operator(Map<String, String> identity, boolean signs, boolean choosesSsh) {
    private static final String WANTED =
            "^(user\\.(name|email|signingkey)|commit\\.gpgsign|gpg\\..*|core\\.sshcommand)$";

    /** A repository on this machine may have an identity of its own, which then outranks the global one. */
    static Operator read(Git inClone, Optional<Git> inRepository) {
        Map<String, String> settings = new TreeMap<>(list(inClone, List.of()));
        inRepository.ifPresent(git -> settings.putAll(list(git, List.of("--local"))));
        boolean choosesSsh = settings.remove("core.sshcommand") != null
                || inClone.hasVariable("GIT_SSH")
                || inClone.hasVariable("GIT_SSH_COMMAND");
        settings.putIfAbsent("user.name", "Sluice");
        if (!inClone.hasVariable("EMAIL")) {
            settings.putIfAbsent("user.email", "sluice@localhost");
        }
        boolean signs = settings.getOrDefault("commit.gpgsign", "false").matches("(?i)true|yes|on|1");
        return new Operator(settings, signs, choosesSsh);
    }

    private static Map<String, String> list(Git git, List<String> scope) {
        List<String> command = new ArrayList<>(List.of("config"));
        command.addAll(scope);
        command.addAll(List.of("--includes", "-z", "--get-regexp", WANTED));
        Map<String, String> settings = new HashMap<>();
        for (String entry : git.attempt(new byte[0], command).fields()) {
            String[] parts = entry.split("\n", 2);
            if (parts.length == 1 || !parts[1].isBlank()) {
                settings.put(parts[0], parts.length == 1 ? "true" : parts[1]);
            }
        }
        return settings;
    }

    /** The identity in the syntax of a git configuration file. */
    String asConfig() {
        StringBuilder config = new StringBuilder();
        identity.forEach((name, value) -> {
            int first = name.indexOf('.');
            int last = name.lastIndexOf('.');
            String subsection = first == last ? "" : " " + quoted(name.substring(first + 1, last));
            config.append("[%s%s]\n\t%s = %s\n"
                    .formatted(name.substring(0, first), subsection, name.substring(last + 1), quoted(value)));
        });
        return config.toString();
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
