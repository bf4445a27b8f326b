package dev.sluice.runner.internal.mirrors;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mirrors of uv, Go, Corepack and Maven's wrapper, which are lists of URLs in variables. */
final class UrlVariables {
    private static final List<String> NAMES = List.of(
            "UV_DEFAULT_INDEX",
            "UV_INDEX",
            "UV_INDEX_URL",
            "UV_EXTRA_INDEX_URL",
            "COREPACK_NPM_REGISTRY",
            "MVNW_REPOURL");

    /** uv lets a name stand before a URL. */
    private static final Pattern SPACED = Pattern.compile("([\\w.-]+=|)(\\S+)(\\s*)");

    private static final Pattern GO = Pattern.compile("\\s*()([^,|\\s]+)\\s*([,|]?)");

    private UrlVariables() {}

    static void carry(OperatorHome operator, Carried carried) {
        for (String name : NAMES) {
            operator.variable(name)
                    .ifPresent(value -> carry(carried, name, SPACED, new ToolSetting(value, operator.named(name))));
        }
        operator.variable("GOPROXY")
                .map(value -> new ToolSetting(value, operator.named("GOPROXY")))
                .or(() -> savedGoProxy(operator, carried))
                .ifPresent(setting -> carry(carried, "GOPROXY", GO, setting));
    }

    /** What {@code go env -w} saved. */
    private static Optional<ToolSetting> savedGoProxy(OperatorHome operator, Carried carried) {
        Path file = operator.path("XDG_CONFIG_HOME", ".config").resolve("go/env");
        String text = carried.read(file, operator.file(file)).orElse("GOPROXY=" + Carried.NOWHERE);
        Matcher line = Pattern.compile("(?m)^GOPROXY=(.+)").matcher(text);
        return line.results().findFirst().map(it -> new ToolSetting(it.group(1), operator.named("GOPROXY")));
    }

    private static void carry(Carried carried, String name, Pattern list, ToolSetting setting) {
        StringBuilder kept = new StringBuilder();
        list.matcher(ToolSetting.unquoted(setting.value())).results().forEach(item -> {
            String url = item.group(2);
            // Go takes an address without a scheme to be HTTPS.
            boolean bare = name.equals("GOPROXY") && !url.contains(":/");
            (url.matches("direct|off")
                            ? Optional.of(url)
                            : carried.url(bare ? "https://" + url : url, setting.source()))
                    .ifPresent(plain -> kept.append(item.group(1)).append(plain).append(item.group(3)));
        });
        if (kept.toString().contains(Carried.NOWHERE)) {
            // The tool might go on to the next in the list.
            carried.variable(name, Carried.NOWHERE);
        } else if (!kept.isEmpty()) {
            carried.variable(name, kept.toString().replaceFirst("[\\s,|]+$", ""));
        }
    }
}
