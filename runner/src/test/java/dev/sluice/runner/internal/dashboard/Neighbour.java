package dev.sluice.runner.internal.dashboard;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Another server on loopback, with one page. It keeps the headers that it is sent. */
final class Neighbour implements AutoCloseable {
    private final HttpServer server;
    private final List<String> headers = new CopyOnWriteArrayList<>();

    Neighbour(String html) throws IOException {
        byte[] page = ("<!doctype html>" + html).getBytes(StandardCharsets.UTF_8);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestHeaders().values().forEach(headers::addAll);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    String headers() {
        return String.join("\n", headers);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
