package dev.sluice.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** A web server on loopback that notes the paths that it is asked for. */
public final class LoopbackServer implements AutoCloseable {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final HttpServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();

    public LoopbackServer(String text) throws IOException {
        this(path -> Optional.of(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** @param files the content at a path, if there is any */
    public LoopbackServer(Function<String, Optional<byte[]>> files) throws IOException {
        this(HttpServer.create(ANY_PORT, 0), files);
    }

    private LoopbackServer(HttpServer server, Function<String, Optional<byte[]>> files) {
        this.server = server;
        server.createContext("/", exchange -> answer(exchange, files));
        server.start();
    }

    public static LoopbackServer withTls(SSLContext tls, Function<String, Optional<byte[]>> files) throws IOException {
        HttpsServer server = HttpsServer.create(ANY_PORT, 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        return new LoopbackServer(server, files);
    }

    private void answer(HttpExchange exchange, Function<String, Optional<byte[]>> files) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            requests.add(path);
            Optional<byte[]> content = files.apply(path);
            if (path.endsWith("/")) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
            }
            exchange.sendResponseHeaders(content.isPresent() ? 200 : 404, 0);
            exchange.getResponseBody().write(content.orElse(new byte[0]));
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String authority() {
        return "127.0.0.1:" + port();
    }

    public String url() {
        return (server instanceof HttpsServer ? "https://" : "http://") + authority() + "/";
    }

    public List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
