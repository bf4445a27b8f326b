package dev.sluice.runner.internal.mirrors;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Yarn's own files. Yarn Berry reads neither npm's settings nor the usual proxy variables. */
final class Yarn {
    private static final Pattern CLASSIC_REGISTRY =
            Pattern.compile("(?m)^\"?((?:@[\\w.~-]+:)?registry)\"?[: \t]+(\\S+)");
    private static final Pattern LOGIN = Pattern.compile("(?m)^[^#\n]*(npmAuthToken|npmAuthIdent)");

    /** The address alone wouldn't stop Yarn 1, which prefers npm's registry to its own. */
    private static final String CLASSIC_REFUSAL = "registry \"" + Carried.NOWHERE + "\"\n--offline true\n";

    private Yarn() {}

    static void carry(OperatorHome operator, Carried carried, Map<String, String> npm, OptionalInt proxyPort) {
        carried.file(".yarnrc", classic(operator, carried));

        Map<String, String> settings = new TreeMap<>(npm);
        settings.putAll(berryRegistries(operator, carried));
        ObjectNode berry = JsonNodeFactory.instance.objectNode();
        settings.forEach((key, value) -> {
            if (key.endsWith("registry")) {
                ObjectNode scope = key.startsWith("@")
                        ? berry.withObjectProperty("npmScopes").putObject(key.substring(1, key.indexOf(':')))
                        : berry;
                scope.put("npmRegistryServer", value.replaceFirst("/+$", ""));
                if (value.startsWith("http:")) {
                    berry.withArrayProperty("unsafeHttpWhitelist")
                            .add(URI.create(value).getHost());
                }
            } else if (key.equals("strict-ssl")) {
                berry.put("enableStrictSsl", value);
            }
        });
        proxyPort.ifPresent(port -> {
            berry.put("httpProxy", "http://127.0.0.1:" + port).put("httpsProxy", "http://127.0.0.1:" + port);
            for (String loopback : List.of("localhost", "127.0.0.1")) {
                berry.withObjectProperty("networkSettings")
                        .putObject(loopback)
                        .put("httpProxy", "")
                        .put("httpsProxy", "");
            }
        });
        // JSON is valid YAML.
        carried.file(".yarnrc.yml", berry.isEmpty() ? "" : berry.toPrettyString() + "\n");
    }

    private static String classic(OperatorHome operator, Carried carried) {
        Path file = operator.path(".yarnrc");
        Origin source = operator.file(file);
        Optional<String> text = carried.read(file, source);
        if (text.isEmpty()) {
            return source.seen() ? "" : CLASSIC_REFUSAL;
        }
        StringBuilder kept = new StringBuilder();
        CLASSIC_REGISTRY.matcher(text.get()).results().forEach(line -> {
            String key = line.group(1).startsWith("@") ? '"' + line.group(1) + '"' : line.group(1);
            carried.url(ToolSetting.unquoted(line.group(2)), source)
                    .ifPresent(url -> kept.append(key + " \"" + url + "\"\n"));
        });
        return kept.toString();
    }

    /** Under the keys that npm has for them. */
    private static Map<String, String> berryRegistries(OperatorHome operator, Carried carried) {
        Path file = operator.path(".yarnrc.yml");
        Origin source = operator.file(file);
        String text = carried.read(file, source).orElse("npmRegistryServer: " + Carried.NOWHERE);
        if (LOGIN.matcher(text).find()) {
            carried.withhold("the login", source);
        }
        Map<String, String> registries = new TreeMap<>();
        BiConsumer<String, Object> add = (key, settings) -> {
            if (mapping(settings).get("npmRegistryServer") instanceof String typed) {
                carried.url(typed, source).ifPresent(url -> registries.put(key, url));
            }
        };
        try {
            Map<?, ?> top = mapping(
                    new Load(LoadSettings.builder().setAllowDuplicateKeys(true).build()).loadFromString(text));
            add.accept("registry", top);
            mapping(top.get("npmScopes")).forEach((name, scope) -> add.accept("@" + name + ":registry", scope));
        } catch (YamlEngineException e) {
            // The parser's message may quote the file.
            carried.broken(source, "isn't valid YAML");
            registries.put("registry", Carried.NOWHERE);
        }
        return registries;
    }

    private static Map<?, ?> mapping(@Nullable Object node) {
        return node instanceof Map<?, ?> map ? map : Map.of();
    }
}
