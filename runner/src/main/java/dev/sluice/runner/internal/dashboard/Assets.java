package dev.sluice.runner.internal.dashboard;

import io.javalin.config.RoutesConfig;
import io.javalin.http.NotFoundResponse;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The static files: the dashboard's own, and the libraries' that the jar bundles. */
final class Assets {
    static final String PATH = "/assets/";

    private static final String WEBJARS = "/META-INF/resources/webjars/";
    private static final String HIGHLIGHT = WEBJARS + "highlightjs/11.11.1/";
    private static final String LANGUAGE = "language-";
    private static final Pattern NAME = Pattern.compile("[a-z0-9-]+\\.(css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final Map<String, String> LIBRARIES = Map.of(
            "turbo.js", WEBJARS + "hotwired__turbo/8.0.21/dist/turbo.es2017-esm.js",
            "highlight.js", HIGHLIGHT + "highlight.min.js");

    private Assets() {}

    static boolean has(String path) {
        return path.startsWith(PATH) && find(path.substring(PATH.length())).isPresent();
    }

    static void route(RoutesConfig routes) {
        routes.get(PATH + "{name}", request -> {
            String name = request.pathParam("name");
            URL file = find(name).orElseThrow(() -> new NotFoundResponse("there is no such file"));
            request.contentType(TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8")
                    .result(file.openStream());
        });
    }

    private static Optional<URL> find(String name) {
        return Optional.of(name)
                .filter(NAME.asMatchPredicate())
                .map(Assets::resource)
                .map(Assets.class::getResource);
    }

    private static String resource(String name) {
        return name.startsWith(LANGUAGE)
                ? HIGHLIGHT + "languages/" + name.substring(LANGUAGE.length()).replace(".js", ".min.js")
                : LIBRARIES.getOrDefault(name, name);
    }
}
