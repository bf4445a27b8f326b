package dev.sluice.adapters.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A service's reply to a {@link Call}. */
public final class Response {
    private final Http http;
    private final Call call;
    private final HttpResponse<String> reply;

    Response(Http http, Call call, HttpResponse<String> reply) {
        this.http = http;
        this.call = call;
        this.reply = reply;
    }

    public int status() {
        return reply.statusCode();
    }

    public boolean ok() {
        return status() / 100 == 2;
    }

    public Optional<String> header(String name) {
        return reply.headers().firstValue(name);
    }

    public String text() {
        return reply.body();
    }

    /** The body of a reply that has to be JSON. */
    public JsonNode json() {
        JsonNode json = jsonOrMissing();
        if (!json.isContainerNode()) {
            throw unclear("answered " + status() + " with something other than JSON");
        }
        return json;
    }

    /** The body of a reply that may be a gateway's error page. */
    public JsonNode jsonOrMissing() {
        try {
            return Http.JSON.readTree(text());
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** The {@code Retry-After} header, if it gives seconds. */
    public Optional<Duration> retryAfter() {
        return retryAfter(reply);
    }

    static Optional<Duration> retryAfter(HttpResponse<?> reply) {
        return reply.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}(\\.\\d+)?"))
                .map(seconds -> Duration.ofMillis((long) Math.ceil(Double.parseDouble(seconds) * 1000)));
    }

    /** The same call at the address that it has moved to, if that is on the same server. */
    Optional<Call> moved() {
        try {
            return header("Location")
                    .filter(location -> Set.of(301, 307, 308).contains(status()))
                    .map(call.uri()::resolve)
                    .filter(target -> Servers.same(target, call.uri()))
                    .map(target -> new Call(call.method(), target, call.writes(), call.body(), call.headers()));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** This reply, if its status is 2xx; otherwise it throws {@link #failure()}. */
    public Response orThrow() {
        if (!ok()) {
            throw failure();
        }
        return this;
    }

    /** What the status usually means. A service with ways of its own should look for those first. */
    public ServiceException failure() {
        String what = "answered " + status() + ": " + text();
        return switch (status()) {
            case 401, 403 -> failure(Kind.UNAUTHORIZED, what);
            case 429 -> rateLimited(retryAfter());
            case 408, 503 -> failure(Kind.UNAVAILABLE, what);
            default -> status() >= 500 ? unclear(what) : failure(Kind.REJECTED, what);
        };
    }

    /** As {@link Http#failure}. */
    public ServiceException failure(Kind kind, String what) {
        return http.failure(kind, what);
    }

    /** A failure that doesn't say whether the call took effect. */
    public ServiceException unclear(String what) {
        return failure(call.whenUnclear(), what);
    }

    public ServiceException rateLimited(Optional<Duration> wait) {
        return http.rateLimited(wait);
    }
}
