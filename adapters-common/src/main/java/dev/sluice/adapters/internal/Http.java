package dev.sluice.adapters.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** Makes JSON calls to one service, and fetches its files. It never retries, and keeps its secrets out of every message. Immutable. */
public final class Http {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final int MAX_MESSAGE = 600;
    private static final Map<String, String> NO_CREDENTIALS = Map.of("User-Agent", "Sluice");
    private static final Pattern QUERY = Pattern.compile("\\?\\S+");

    private final String service;
    private final Map<String, String> headers;
    private final List<String> secrets;
    private final Duration timeout;
    private final int maxMoves;

    private Http(String service, Map<String, String> headers, List<String> secrets, Duration timeout, int maxMoves) {
        this.service = service;
        this.headers = headers;
        this.secrets = secrets;
        this.timeout = timeout;
        this.maxMoves = maxMoves;
    }

    /** Calls a service, which messages know by this name. */
    public static Http to(String service) {
        return new Http(service, NO_CREDENTIALS, List.of(), Duration.ofSeconds(30), 0);
    }

    /** Sends this header with every call. */
    public Http header(String name, String value) {
        var all = new HashMap<>(headers);
        all.put(name, value);
        return new Http(service, Map.copyOf(all), secrets, timeout, maxMoves);
    }

    /** Hides this text wherever a message would quote it. */
    public Http secret(String secret) {
        List<String> all = Stream.concat(secrets.stream(), Stream.of(secret))
                .filter(each -> !each.isEmpty())
                .toList();
        return new Http(service, headers, all, timeout, maxMoves);
    }

    /** Limits a whole call, from connecting to the reply's last byte. */
    public Http timeout(Duration limit) {
        return new Http(service, headers, secrets, limit, maxMoves);
    }

    /** Repeats a call where a 301, 307 or 308 points, but only at the same scheme, host and port, since it holds secrets. */
    public Http followingMoves() {
        return new Http(service, headers, secrets, timeout, 3);
    }

    /**
     * Returns the reply, whatever its status.
     *
     * @throws ServiceException if none came
     */
    public Response send(Call call) {
        Response response = exchange(call);
        for (int i = 0; i < maxMoves; i++) {
            Optional<Call> moved = response.moved();
            if (moved.isEmpty()) {
                break;
            }
            response = exchange(moved.get());
        }
        return response;
    }

    /**
     * Fetches a file, within one time-out however often it is redirected. The caller vouches for the first address, and
     * {@code mayRedirectTo} for each later one. The headers are dropped at the first redirect to another server.
     *
     * @throws ServiceException of kind {@code REJECTED} for a file over the limit, a redirect that isn't allowed, or a 4xx
     *     other than 408 and 429, since one file that is refused says nothing about the credentials
     */
    public byte[] download(URI address, int limitBytes, Predicate<URI> mayRedirectTo) {
        return new FileFetch(this, limitBytes, mayRedirectTo).from(address, deadlineNanos());
    }

    Http anonymous() {
        return new Http(service, NO_CREDENTIALS, secrets, timeout, maxMoves);
    }

    private long deadlineNanos() {
        return System.nanoTime() + timeout.toNanos();
    }

    private Response exchange(Call call) {
        return new Response(this, call, exchange(call, BodyHandlers.ofString(), deadlineNanos()));
    }

    <T> HttpResponse<T> exchange(Call call, BodyHandler<T> body, long deadlineNanos) {
        var pending = Shared.CLIENT.sendAsync(request(call), body);
        try {
            return pending.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw failure(call.whenUnclear(), "gave no reply within " + timeout.toMillis() + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(call.whenUnclear(), "had not replied when the call was interrupted");
        } catch (ExecutionException e) {
            throw broken(call, Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            pending.cancel(true);
        }
    }

    /** A failure whose message is the service's name followed by {@code what}, on one line and without secrets. */
    public ServiceException failure(Kind kind, String what) {
        return new ServiceException(kind, message(what));
    }

    ServiceException rateLimited(Optional<Duration> wait) {
        String message = message("is rate-limiting these credentials");
        return wait.map(known -> ServiceException.rateLimited(message, known))
                .orElseGet(() -> new ServiceException(Kind.RATE_LIMITED, message));
    }

    String message(String what) {
        String text = what;
        for (String secret : secrets) {
            text = text.replace(secret, "[secret]");
        }
        return Text.cut(service + " " + text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip(), MAX_MESSAGE, "...");
    }

    // The cause is described but not attached, because its message may quote a secret or a signed address.
    private ServiceException broken(Call call, Throwable cause) {
        boolean neverSent = cause instanceof ConnectException
                || cause instanceof HttpConnectTimeoutException
                || cause instanceof SSLHandshakeException;
        String why = QUERY.matcher(cause.toString()).replaceAll("?...");
        return neverSent
                ? failure(Kind.UNAVAILABLE, "can't be reached at " + call.uri().getHost() + ": " + why)
                : failure(call.whenUnclear(), "broke off the call: " + why);
    }

    private HttpRequest request(Call call) {
        var request = HttpRequest.newBuilder(call.uri());
        try {
            headers.forEach(request::setHeader);
            call.headers().forEach(request::setHeader);
        } catch (IllegalArgumentException e) {
            throw failure(Kind.UNAUTHORIZED, "can't be sent this token: it holds a line break or a special character");
        }
        if (call.body() == null) {
            return request.method(call.method(), BodyPublishers.noBody()).build();
        }
        return request.setHeader("Content-Type", "application/json")
                .method(
                        call.method(),
                        BodyPublishers.ofString(JSON.valueToTree(call.body()).toString()))
                .build();
    }

    /** Made at the first call, since a client starts a thread and loads the trust store. */
    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .build();
    }
}
