package dev.sluice.runner.internal.dashboard;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The addresses that pages point to. */
final class Links {
    private Links() {}

    static String project(String project) {
        return "/projects/" + encode(project);
    }

    /** The board page, with this project alone. */
    static String board(String project) {
        return "/?project=" + encode(project);
    }

    static String ticket(String project, String key) {
        return "/tickets/" + encode(project) + "/" + encode(key);
    }

    /** A service's link, unless a browser would do something other than fetch it. */
    static Optional<String> outside(Optional<String> url) {
        return url.filter(link -> link.startsWith("https://") || link.startsWith("http://"));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
