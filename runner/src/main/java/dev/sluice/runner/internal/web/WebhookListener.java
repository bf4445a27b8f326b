package dev.sluice.runner.internal.web;

import dev.sluice.runner.SluiceException;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinBindException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes {@code POST /webhooks/NAME} and serves nothing else, so that it can face the internet. */
public final class WebhookListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookListener.class);
    private static final int LIMIT = 25 << 20;
    private static final int LARGE = 256 << 10;

    /** Checks a delivery and acts on it. */
    @FunctionalInterface
    public interface Receiver {
        /** Returns whether the delivery was authentic. Header names are in lower case. */
        boolean receive(String name, Map<String, String> headers, byte[] body);
    }

    private final Predicate<String> known;
    private final Receiver receiver;
    private final Javalin server;
    private final Object largeBody = new Object();
    private final Set<String> refusedBefore = ConcurrentHashMap.newKeySet();

    private WebhookListener(Predicate<String> known, Receiver receiver) {
        this.known = known;
        this.receiver = receiver;
        this.server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.routes.post("/webhooks/{name}", request -> deliver(request.pathParam("name"), request));
        });
    }

    /** Only names that {@code known} accepts reach the receiver, or the log. */
    public static WebhookListener start(InetSocketAddress address, Predicate<String> known, Receiver receiver) {
        WebhookListener listener = new WebhookListener(known, receiver);
        try {
            listener.server.start(address.getHostString(), address.getPort());
            return listener;
        } catch (JavalinBindException e) {
            throw new SluiceException(
                    "can't listen for webhooks on %s:%d. Stop what uses that port, or change webhooks.port."
                            .formatted(address.getHostString(), address.getPort()),
                    e);
        }
    }

    public int port() {
        return server.port();
    }

    /** Large bodies take turns, since a few at once would fill the heap. */
    private void deliver(String name, Context request) throws IOException {
        if (!known.test(name)) {
            refuse("stray", request, HttpStatus.NOT_FOUND, "no board or forge of that type has a webhookSecret");
            return;
        }
        if (request.req().getContentLengthLong() > LIMIT) {
            answer(name, request, Optional.empty());
            return;
        }
        InputStream stream = request.req().getInputStream();
        byte[] start = stream.readNBytes(LARGE);
        if (start.length < LARGE) {
            answer(name, request, Optional.of(start));
            return;
        }
        synchronized (largeBody) {
            byte[] body = new SequenceInputStream(new ByteArrayInputStream(start), stream).readNBytes(LIMIT + 1);
            answer(name, request, Optional.of(body).filter(whole -> whole.length <= LIMIT));
        }
    }

    /** There is no body if it is past the limit. */
    private void answer(String name, Context request, Optional<byte[]> body) {
        if (body.isEmpty()) {
            refuse(name, request, HttpStatus.CONTENT_TOO_LARGE, "its body is larger than 25 MB");
        } else if (receiver.receive(name, headers(request), body.get())) {
            request.result("ok\n");
        } else {
            refuse(
                    name,
                    request,
                    HttpStatus.UNAUTHORIZED,
                    "it is stale, or isn't signed with a configured webhookSecret");
        }
    }

    private static Map<String, String> headers(Context request) {
        Map<String, String> headers = new HashMap<>();
        request.headerMap().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
        return headers;
    }

    /** Anyone can send these, so each kind is logged once. */
    private void refuse(String name, Context request, HttpStatus status, String reason) {
        if (refusedBefore.add(name + status)) {
            LOG.warn("Refused a {} webhook: {}. More like it won't be logged.", name, reason);
        }
        request.status(status).result("refused: " + reason + "\n");
    }

    @Override
    public void close() {
        server.stop();
    }
}
