package dev.sluice.runner.internal.mirrors;

import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** npm's settings, which pnpm and Yarn 1 read too. */
final class Npm {
    private static final String PREFIX = "npm_config_";
    private static final Pattern LINE = Pattern.compile("\\s*([^#;=]+)=\\s*(\"[^\"]*\"|'[^']*'|[^#;]*).*");
    private static final Pattern REGISTRY = Pattern.compile("(@[\\w.~-]+:)?registry");
    private static final Pattern RECENT_COREPACK = Pattern.compile("\"version\":\\s*\"(?!0\\.([12]?\\d|3[0-4])\\.)");
    private static final Pattern LOGIN =
            Pattern.compile("(//.+:|)(_authToken|_authtoken|_auth|_password|username|key|keyfile)");

    private Npm() {}

    /** Returns the settings that carried over. */
    static Map<String, String> carry(OperatorHome operator, Carried carried) {
        Stream.concat(
                        Stream.of(operator.etc()),
                        operator.installation("node").map(node -> node.resolve("etc")).stream())
                .forEach(etc -> allowed(parse(carried, etc.resolve("npmrc"), Origin.SYSTEM), carried));

        Map<String, ToolSetting> variables = new TreeMap<>();
        for (String name : new TreeMap<>(operator.environment()).keySet()) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.startsWith(PREFIX)) {
                String key = lower.substring(PREFIX.length()).replace("strict_ssl", "strict-ssl");
                operator.variable(name)
                        .ifPresent(value -> variables.put(key, new ToolSetting(value, operator.named(name))));
            }
        }
        ToolSetting userConfig = variables.get("userconfig");
        Path file = operator.path(userConfig == null ? ".npmrc" : userConfig.value());
        Map<String, ToolSetting> settings = parse(carried, file, operator.file(file));
        // An unreadable file may have sent a scope elsewhere, so no variable lifts its refusal.
        variables.forEach((key, variable) ->
                settings.merge(key, variable, (saved, set) -> saved.value().equals(Carried.NOWHERE) ? saved : set));
        Map<String, String> kept = allowed(settings, carried);

        StringBuilder text = new StringBuilder();
        kept.forEach((key, value) -> text.append(key)
                .append('=')
                .append(value.matches("[^\\s#;\"'\\\\]*") ? value : new TextNode(value).toString())
                .append('\n'));
        carried.file(".npmrc", text);
        // Corepack and Yarn Berry read no .npmrc. So one that the operator shows to jobs couldn't undo a withheld
        // address for them.
        kept.values().removeIf(Carried.NOWHERE::equals);
        Optional.ofNullable(kept.get("registry"))
                .filter(url -> operator.variable("COREPACK_NPM_REGISTRY").isEmpty())
                .ifPresent(url -> carried.variable("COREPACK_NPM_REGISTRY", url.replaceFirst("/+$", "")));
        Optional.ofNullable(kept.get("cafile"))
                .filter(path -> operator.variable("NODE_EXTRA_CA_CERTS").isEmpty())
                .ifPresent(path -> carried.variable("NODE_EXTRA_CA_CERTS", path));
        return kept;
    }

    /** Corepack needs this variable from 0.35 on. It isn't set otherwise, since Node 22 then warns at each start. */
    static void proxyCorepack(OperatorHome operator, Carried carried) {
        operator.installation("corepack")
                .flatMap(corepack -> carried.read(corepack.resolve("package.json"), Origin.SYSTEM))
                .filter(RECENT_COREPACK.asPredicate())
                .ifPresent(recent -> carried.variable("NODE_USE_ENV_PROXY", "1"));
    }

    private static Map<String, ToolSetting> parse(Carried carried, Path file, Origin source) {
        Map<String, ToolSetting> settings = new TreeMap<>();
        carried.read(file, source)
                .orElse("registry=" + Carried.NOWHERE)
                .lines()
                .takeWhile(line -> !line.strip().startsWith("["))
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> settings.put(
                        ToolSetting.unquoted(line.group(1)),
                        new ToolSetting(ToolSetting.unquoted(line.group(2)), source)));
        settings.values().removeIf(setting -> setting.value().isEmpty());
        return settings;
    }

    private static Map<String, String> allowed(Map<String, ToolSetting> settings, Carried carried) {
        Map<String, String> kept = new TreeMap<>();
        settings.forEach((key, setting) -> {
            String value = setting.value();
            Matcher login = LOGIN.matcher(key);
            if (REGISTRY.matcher(key).matches()) {
                carried.url(value, setting.source()).ifPresent(url -> kept.put(key, url));
            } else if (key.equals("cafile") && !value.equals("null")) {
                carried.certificate(value, setting.source()).ifPresent(path -> kept.put(key, path));
            } else if (key.matches("strict-ssl|always-auth") && value.matches("true|false")) {
                kept.put(key, value);
            } else if (login.matches()) {
                Optional<MirrorUrl> address =
                        MirrorUrl.parse("https:" + login.group(1).replaceFirst(":$", ""));
                boolean plainKey = login.group(1).isEmpty()
                        || address.filter(it -> !it.hadLogin() && !it.mayHoldToken())
                                .isPresent();
                // A user's name goes only where its password does.
                ToolSetting secret = login.group(2).equals("username")
                        ? settings.getOrDefault(login.group(1) + "_password", setting)
                        : setting;
                if (plainKey && carried.refersToPassed(secret.value(), "")) {
                    kept.put(key, value);
                } else {
                    String server = address.map(it -> " for " + it.server().getAuthority())
                            .orElse("");
                    carried.withhold("the login" + server, setting.source());
                }
            }
        });
        return kept;
    }
}
