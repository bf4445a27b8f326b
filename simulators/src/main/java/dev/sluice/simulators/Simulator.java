package dev.sluice.simulators;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A stateful service on a free loopback port. Requests are handled one at a time under the simulator's own monitor, so
 * a subclass makes its methods for tests {@code synchronized}. A held request keeps no other waiting.
 */
public abstract class Simulator implements AutoCloseable {
    static {
        // Otherwise each reply's body waits 40 ms for its headers to be acknowledged.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Clock clock;
    private final Faults faults;
    private final List<Request> requests = new ArrayList<>();
    private final List<Table<?, ?>> tables = new ArrayList<>();
    private final List<RuntimeException> crashes = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private @Nullable HttpServer server;

    protected Simulator(Clock clock) {
        this.clock = clock;
        this.faults = new Faults(clock);
    }

    /** Acts on a request that no fault stopped. */
    protected abstract Response handle(Request request);

    /** How this service refuses a request while it is rate-limited. */
    protected abstract Response rateLimited(Request request, Duration remaining);

    /** Makes a table that {@link #lagReads()} applies to. */
    protected final <K, V> Table<K, V> table() {
        var table = new Table<K, V>();
        tables.add(table);
        return table;
    }

    /** The server's address, with no path. The first call starts it. */
    public final synchronized URI address() {
        if (server == null) {
            server = start();
        }
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    public final Clock clock() {
        return clock;
    }

    public final Faults faults() {
        return faults;
    }

    /** From now until {@link #catchUp()}, reads see things as they stand at this moment. */
    public final synchronized void lagReads() {
        tables.forEach(Table::freeze);
    }

    public final synchronized void catchUp() {
        tables.forEach(Table::thaw);
    }

    /** Every request so far, in order of arrival, including those that met a fault. */
    public final synchronized List<Request> requests() {
        return List.copyOf(requests);
    }

    public final synchronized int requestCount() {
        return requests.size();
    }

    public final long requestCount(Predicate<Request> which) {
        return requests().stream().filter(which).count();
    }

    /** The requests that arrived while an action ran. */
    public final List<Request> requestsDuring(Runnable action) {
        int before = requestCount();
        action.run();
        List<Request> all = requests();
        return all.subList(before, all.size());
    }

    /** Every GraphQL operation so far. */
    public final List<Operation> operations() {
        return requests().stream().filter(Request::isGraphQl).map(Operation::of).toList();
    }

    /** Stops the server, and fails if handling a request threw, which a client would have taken for an outage. */
    @Override
    public void close() {
        HttpServer running;
        synchronized (this) {
            running = server;
        }
        threads.shutdownNow();
        if (running != null) {
            running.stop(0);
        }
        if (!crashes.isEmpty()) {
            throw new AssertionError("the simulator crashed", crashes.get(0));
        }
    }

    private HttpServer start() {
        try {
            HttpServer started = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            started.createContext("/", this::serve);
            started.setExecutor(threads);
            started.start();
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = receive(exchange);
            Optional<Response> response = faults.faultFor(request, remaining -> limit(request, remaining))
                    .around(() -> act(request));
            if (response.isPresent()) {
                reply(exchange, response.get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            crashes.add(e);
        }
    }

    private synchronized Response act(Request request) {
        return handle(request);
    }

    private synchronized Response limit(Request request, Duration remaining) {
        return rateLimited(request, remaining);
    }

    private Request receive(HttpExchange exchange) throws IOException {
        var headers = new HashMap<String, String>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(", ", values)));
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        var request = new Request(exchange.getRequestMethod(), exchange.getRequestURI(), Map.copyOf(headers), body);
        synchronized (this) {
            requests.add(request);
        }
        return request;
    }

    private static void reply(HttpExchange exchange, Response response) throws IOException {
        byte[] body = response.body().getBytes(response.charset());
        response.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
        if (body.length > 0) {
            exchange.getResponseBody().write(body);
        }
    }
}
