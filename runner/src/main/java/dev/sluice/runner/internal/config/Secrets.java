package dev.sluice.runner.internal.config;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the services' secrets, and sees that no list of variables hands one to an agent. */
final class Secrets {
    private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private final Map<String, String> environment;
    private final List<Setting> secrets = new ArrayList<>();
    private final List<Setting> passedOn = new ArrayList<>();

    Secrets(Map<String, String> environment) {
        this.environment = environment;
    }

    /** A token goes into a header, where a client would refuse a stray character by quoting the whole value. */
    String token(Setting setting, boolean needed) {
        String token = text(setting, needed);
        if (!token.matches("(?i)((Bearer|Bot) )?\\p{Graph}+")) {
            throw setting.mistake("holds a space or another character that no token has. Give the token alone.");
        }
        return token;
    }

    /** Where the service won't be called, an unset variable gives a stand-in. */
    String text(Setting setting, boolean needed) {
        secrets.add(setting);
        return needed || setting.isAvailable() ? setting.text() : "unset";
    }

    URI url(Setting setting, boolean needed) {
        secrets.add(setting);
        return needed || setting.isAvailable() ? setting.url() : URI.create("https://unset.invalid/");
    }

    /** The names in a list of variables to pass on. */
    List<String> variableNames(Setting list) {
        List<Setting> items = list.items();
        for (Setting item : items) {
            if (!VARIABLE_NAME.matcher(item.literal()).matches()) {
                throw item.mistake("lists the names of variables, with no $ or value, as in [ANTHROPIC_API_KEY]");
            }
        }
        passedOn.addAll(items);
        return items.stream().map(Setting::literal).toList();
    }

    /** Runs last, since one project's list could name another's token. */
    void checkThatNoneIsPassedOn() {
        for (Setting item : passedOn) {
            for (Setting secret : secrets) {
                if (holds(item.literal(), secret)) {
                    throw item.mistake(
                            "passes on " + item.literal() + ", which holds " + secret.place()
                                    + ". Agents and checks get no board, forge or chat secret: give them a token of their own.");
                }
            }
        }
    }

    private boolean holds(String variable, Setting secret) {
        return secret.variable().equals(Optional.of(variable))
                || (secret.isAvailable() && secret.text().equals(Names.trim(environment.getOrDefault(variable, ""))));
    }
}
