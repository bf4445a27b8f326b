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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Yarn's own files. Yarn Berry reads neither npm's settings nor the usual proxy variables. */
final class Yarn {
    private Yarn() {}

    static void carry(OperatorHome operator, Carried carried, Map<String, String> npm, OptionalInt proxyPort) {
        ownRegistry(operator, carried, ".yarnrc", "registry")
                .ifPresent(url -> carried.file(".yarnrc", "registry \"" + url + "\"\n"));

        Map<String, String> settings = new TreeMap<>(npm);
        ownRegistry(operator, carried, ".yarnrc.yml", "npmRegistryServer")
                .ifPresent(url -> settings.put("registry", url));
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

    private static Optional<String> ownRegistry(OperatorHome operator, Carried carried, String name, String key) {
        Path file = operator.path(name);
        Origin source = operator.file(file);
        String text = carried.read(file, source);
        if (Pattern.compile("(?m)^[^#\n]*(npmAuthToken|npmAuthIdent)")
                .matcher(text)
                .find()) {
            carried.withhold("the login", source);
        }
        // A scope's registry isn't carried, but must be within reach once the operator binds the file.
        Pattern.compile("(?m)^ +npmRegistryServer: +(\\S+)")
                .matcher(text)
                .results()
                .forEach(scoped -> carried.url(ToolSetting.unquoted(scoped.group(1)), source)
                        .ifPresent(url -> carried.withhold("the registry " + url, source)));
        Matcher line = Pattern.compile("(?m)^\"?" + key + "\"?[: \t]+(\\S+)").matcher(text);
        return line.find() ? carried.url(ToolSetting.unquoted(line.group(1)), source) : Optional.empty();
    }
}
