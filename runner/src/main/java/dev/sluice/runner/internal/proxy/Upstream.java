package dev.sluice.runner.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The operator's own HTTP proxy.
 *
 * @param variable the environment variable that names it
 * @param credentials its user and password, encoded for Basic authentication
 */
record Upstream(
        String variable, Destination address, @Nullable String credentials) {
    private static final Pattern URL = Pattern.compile("(?:([A-Za-z][A-Za-z0-9]*)://)?(?:(.*)@)?([^/@]*)(?:/[^@]*)?");
    private static final Pattern ESCAPE = Pattern.compile("%([0-9A-Fa-f]{2})");

    /** The exception's message never quotes the value, which may hold a password. */
    static Upstream parse(String variable, String value) {
        Matcher url = URL.matcher(value);
        if (!url.matches()) {
            throw malformed(variable);
        }
        String scheme = url.group(1) == null ? "http" : url.group(1).toLowerCase(Locale.ROOT);
        if (!scheme.equals("http")) {
            throw new IllegalArgumentException(
                    variable + " names a proxy of the kind " + scheme + "://, and jobs can use only an http:// proxy");
        }
        AllowedHost host;
        try {
            host = AllowedHost.parse(url.group(3));
        } catch (IllegalArgumentException quotingTheValue) {
            throw malformed(variable);
        }
        if (host.host().startsWith("*")) {
            throw malformed(variable);
        }
        String user = url.group(2);
        return new Upstream(
                variable,
                new Destination(host.host(), host.port().orElse(80)),
                user == null || user.isEmpty() ? null : encoded(user.contains(":") ? user : user + ":"));
    }

    /** Percent escapes stand for bytes, and a percent sign that starts none stands for itself. */
    private static String encoded(String userAndPassword) {
        String bytes = ESCAPE.matcher(new String(userAndPassword.getBytes(UTF_8), ISO_8859_1))
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        return Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
    }

    private static IllegalArgumentException malformed(String variable) {
        return new IllegalArgumentException(
                variable + " must look like http://HOST:PORT or http://USER:PASSWORD@HOST:PORT");
    }

    /** What to tell the job instead of the proxy's own answer, which may quote the password. */
    String explain(int status) {
        if (status != 407) {
            return "the proxy answered " + status;
        }
        return credentials == null
                ? "the proxy wants a user and password (407)"
                : "the proxy rejected the user and password (407)";
    }

    @Override
    public String toString() {
        return variable + "=" + address;
    }
}
