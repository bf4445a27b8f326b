package dev.sluice.runner.internal.config;

import dev.sluice.adapters.internal.Settings;
import dev.sluice.runner.internal.rules.Exposure;
import dev.sluice.runner.internal.rules.Rule;
import dev.sluice.runner.internal.secret.SecretValues;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the services' secrets, and sees that none reaches an agent or a process's arguments. */
final class Secrets {
    private final Map<String, String> environment;
    private final List<Setting> secrets = new ArrayList<>();
    private final List<Setting> passedOn = new ArrayList<>();
    private final List<Setting> arguments = new ArrayList<>();

    Secrets(Map<String, String> environment) {
        this.environment = environment;
    }

    String token(Setting setting, boolean needed) {
        String token = text(setting, needed);
        Settings.faultInToken(token).ifPresent(fault -> {
            throw setting.mistake(fault);
        });
        return token;
    }

    /** Where the service won't be called, an unset variable gives a stand-in of its own. */
    String text(Setting setting, boolean needed) {
        setting.markSecret();
        secrets.add(setting);
        return needed || setting.isAvailable()
                ? setting.text()
                : "unset-" + setting.variable().orElseThrow();
    }

    URI url(Setting setting, boolean needed) {
        setting.markSecret();
        secrets.add(setting);
        return needed || setting.isAvailable() ? setting.url() : URI.create("https://unset.invalid/");
    }

    /** The names in a list of variables to pass on. */
    List<String> variableNames(Setting list) {
        List<Setting> items = list.items();
        for (Setting item : items) {
            if (!Rule.VARIABLE_NAME.allows().test(item.literal())) {
                throw item.mistake("lists " + Rule.VARIABLE_NAME.demand());
            }
        }
        passedOn.addAll(items);
        return items.stream().map(Setting::literal).toList();
    }

    /** A value that becomes a process's argument, which every user of the machine can list. */
    String argument(Setting setting) {
        setting.variable()
                .filter(name -> SecretValues.looksSecret(name, environment.getOrDefault(name, "")))
                .ifPresent(name -> {
                    throw setting.mistake("reads $" + name + ", which looks like a secret, into a process's arguments."
                            + " List it in agent.env instead, or rename it if it is no secret.");
                });
        arguments.add(setting);
        return setting.argument();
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
        for (Setting argument : arguments) {
            for (Setting secret : secrets) {
                if (secret.isAvailable() && Exposure.shows(argument.argument(), secret.text())) {
                    throw argument.mistake(
                            "holds " + secret.place()
                                    + ". Agents and checks get no board, forge or chat secret: list a token of their own in agent.env.");
                }
            }
        }
    }

    private boolean holds(String variable, Setting secret) {
        return secret.variable().equals(Optional.of(variable))
                || (secret.isAvailable()
                        && Exposure.shows(Names.trim(environment.getOrDefault(variable, "")), secret.text()));
    }
}
