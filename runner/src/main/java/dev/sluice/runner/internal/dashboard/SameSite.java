package dev.sluice.runner.internal.dashboard;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import java.util.Map;
import java.util.regex.Pattern;

/** Keeps other sites out. Listening on loopback isn't enough, since any page in the operator's browser can call there. */
final class SameSite {
    /** Another name that resolves to loopback is another site. Any port will do, as a tunnel may change it. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

    /** The hash of the one style sheet that Turbo adds to a page as it loads. */
    private static final String TURBO_STYLE = "'sha256-WAyOw4V+FqDc35lQPyRADLBWbuNK8ahvYEaQIYF1+Ps='";

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self' " + TURBO_STYLE
                    + "; img-src 'self'; connect-src 'self'; "
                    + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private SameSite() {}

    static void check(Context request) {
        HEADERS.forEach(request::header);
        String host = request.header("Host");
        if (host == null || !LOOPBACK.matcher(host).matches()) {
            throw new ForbiddenResponse("the dashboard answers only to localhost, 127.0.0.1 and [::1]");
        }
        String origin = request.header("Origin");
        if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
            throw new ForbiddenResponse("the dashboard takes this only from its own pages");
        }
    }

    /** For a request that only its cookie lets in, since a browser adds that whoever asks. */
    static void requireOriginOfWrite(Context request) {
        if (!reads(request) && request.header("Origin") == null) {
            throw new ForbiddenResponse("this needs the header Origin: http://" + request.header("Host"));
        }
    }

    static boolean reads(Context request) {
        return request.method().equals(HandlerType.GET) || request.method().equals(HandlerType.HEAD);
    }

    /** Whether another origin's page asks for this as its image, script or frame, which come with cookies but no Origin. */
    static boolean isEmbedded(Context request) {
        String site = request.header("Sec-Fetch-Site");
        return ("same-site".equals(site) || "cross-site".equals(site))
                && !"document".equals(request.header("Sec-Fetch-Dest"));
    }
}
