package dev.sluice.runner.internal.dashboard;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lets in a program that sends the token, and a browser that has opened the link. A browser sends its cookie to every port of the
 * host, so the cookie isn't the token, only a time at which it ends, signed with the token.
 */
final class SignIn {
    static final Duration LIFE = Duration.ofDays(30);

    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Pattern PASTED_LINK =
            Pattern.compile("https?://\\S*[?&]token=((?:[\\w.*-]|%\\p{XDigit}{2})+)");

    private final WebToken token;
    private final Clock clock;
    private final Predicate<String> openPaths;

    /** Each dashboard has its own, so that a login to one keeps those to the others. */
    private final String cookieName;

    private final Pattern cookie;

    /** @param openPaths what anyone may read */
    SignIn(WebToken token, Clock clock, Predicate<String> openPaths) {
        this.token = token;
        this.clock = clock;
        this.openPaths = openPaths;
        this.cookieName = "sluice-" + token.fingerprint();
        this.cookie = Pattern.compile(cookieName + "=(\\d{1,18})\\.(\\w+)");
    }

    /** Comes before every route, so that a new one is closed unless it is listed as open. */
    void check(Context request) {
        Optional<String> offered = Optional.ofNullable(request.queryParam("token"))
                .filter(text -> request.method().equals(HandlerType.GET));
        if (offered.map(SignIn::unwrap).filter(token::is).isPresent()) {
            giveCookie(request);
            dropTokenFromAddress(request);
        } else if (admits(request)) {
            if (bearer(request).filter(token::is).isEmpty()) {
                SameSite.requireOriginOfWrite(request);
            }
            offered.ifPresent(outdated -> dropTokenFromAddress(request));
        } else if (!(SameSite.reads(request) && openPaths.test(request.path().replaceFirst("/$", "")))) {
            request.header("WWW-Authenticate", "Bearer realm=\"Sluice\"");
            throw new UnauthorizedResponse(
                    offered.isPresent() || bearer(request).isPresent()
                            ? "that isn't this dashboard's token"
                            : "you aren't logged in");
        }
    }

    boolean admits(Context request) {
        return bearer(request).filter(token::is).isPresent() || (hasCookie(request) && !SameSite.isEmbedded(request));
    }

    /** Where a login on this request's page leads. Two slashes in front would name another host. */
    static String destination(Context request) {
        return SameSite.reads(request) ? request.path().replaceFirst("^[/\\\\]*", "/") : "/";
    }

    private static Optional<String> bearer(Context request) {
        return Optional.ofNullable(request.header("Authorization"))
                .map(BEARER::matcher)
                .filter(Matcher::matches)
                .map(header -> header.group(1));
    }

    /** The login page's field takes the whole link too. */
    private static String unwrap(String pasted) {
        Matcher link = PASTED_LINK.matcher(pasted.strip());
        return link.matches() ? URLDecoder.decode(link.group(1), StandardCharsets.UTF_8) : pasted.strip();
    }

    /** Any of that name will do, since a page on another port can add one. */
    private boolean hasCookie(Context request) {
        return Collections.list(request.req().getHeaders("Cookie")).stream()
                .flatMap(header -> cookie.matcher(header).results())
                .anyMatch(found -> token.signed(found.group(1), found.group(2))
                        && clock.instant().getEpochSecond() < Long.parseLong(found.group(1)));
    }

    /** Lax, because a browser withholds a Strict cookie after the redirect if the link was clicked on another site. */
    private void giveCookie(Context request) {
        String end = String.valueOf(clock.instant().plus(LIFE).getEpochSecond());
        request.header(
                "Set-Cookie",
                "%s=%s.%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Lax"
                        .formatted(cookieName, end, token.sign(end), LIFE.toSeconds()));
    }

    /** The address has no host, as a tunnel may change the port. */
    private static void dropTokenFromAddress(Context request) {
        String rest = request.queryParamMap().entrySet().stream()
                .filter(parameter -> !parameter.getKey().equals("token"))
                .flatMap(parameter -> parameter.getValue().stream()
                        .map(value -> Links.encode(parameter.getKey()) + "=" + Links.encode(value)))
                .collect(Collectors.joining("&"));
        request.redirect(destination(request) + (rest.isEmpty() ? "" : "?" + rest), HttpStatus.SEE_OTHER);
        request.skipRemainingHandlers();
    }
}
