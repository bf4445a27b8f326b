package dev.sluice.adapters.internal;

import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** One {@link Http#download}. Its messages quote no address or error page, since either may hold a signature. */
record FileFetch(Http http, int limitBytes, Predicate<URI> mayRedirectTo) {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    byte[] from(URI start, long deadlineNanos) {
        if (!Links.isPlain(start)) {
            throw http.failure(Kind.REJECTED, "keeps no file at such an address");
        }
        URI address = start;
        Http client = http;
        for (int i = 0; i <= MOST_REDIRECTS; i++) {
            var reply = client.exchange(Call.get(address), LimitedBody.upTo(limitBytes), deadlineNanos);
            if (!REDIRECTS.contains(reply.statusCode())) {
                return reply.body().orElseThrow(() -> failure(reply));
            }
            address = target(reply);
            if (!Servers.same(address, start)) {
                client = http.anonymous();
            }
        }
        throw http.failure(Kind.REJECTED, "redirected the download more than " + MOST_REDIRECTS + " times");
    }

    private URI target(HttpResponse<?> reply) {
        URI target = location(reply)
                .filter(Links::isPlain)
                .orElseThrow(() -> http.failure(Kind.REJECTED, "redirected the download to an unusable address"));
        boolean losesEncryption = isEncrypted(reply.uri()) && !isEncrypted(target);
        if (losesEncryption || !mayRedirectTo.test(target)) {
            throw http.failure(
                    Kind.REJECTED,
                    "redirected the download to " + target.getScheme() + "://" + target.getHost()
                            + ", where Sluice doesn't follow");
        }
        return target;
    }

    private static Optional<URI> location(HttpResponse<?> reply) {
        try {
            return reply.headers().firstValue("Location").map(reply.uri()::resolve);
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    private static boolean isEncrypted(URI address) {
        return "https".equalsIgnoreCase(address.getScheme());
    }

    private ServiceException failure(HttpResponse<?> reply) {
        int status = reply.statusCode();
        if (status == 200) {
            return http.failure(Kind.REJECTED, "has a file that is larger than the limit of " + limitBytes + " bytes");
        }
        if (status == 429) {
            return http.rateLimited(Response.retryAfter(reply));
        }
        Kind kind = status == 408 || status >= 500 ? Kind.UNAVAILABLE : Kind.REJECTED;
        return http.failure(kind, "answered " + status + " when asked for the file");
    }
}
