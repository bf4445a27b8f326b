package dev.sluice.runner.internal.git;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves a repository on loopback, through git's own back end, to whoever has the login. */
public final class HttpRepository implements AutoCloseable {
    /** Each login that was presented, as {@code user:password}. */
    public final Set<String> logins = ConcurrentHashMap.newKeySet();

    /** The arguments of this process's descendants, as seen during each request. */
    final Set<String> commandLines = ConcurrentHashMap.newKeySet();

    volatile boolean readOnly;
    volatile boolean down;
    volatile boolean lfsDown;
    volatile String movedTo;

    private final HttpServer server;
    private final Path repository;
    private final Predicate<String> accepted;

    HttpRepository(Path repository, String login) throws IOException {
        this(repository, login::equals);
    }

    public HttpRepository(Path repository, Predicate<String> accepted) throws IOException {
        this.repository = repository;
        this.accepted = accepted;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    public String url() {
        return "http://" + host() + "/" + repository.getFileName();
    }

    private void answer(HttpExchange exchange) throws IOException {
        ProcessHandle.current()
                .descendants()
                .forEach(child -> child.info().commandLine().ifPresent(commandLines::add));
        Optional<String> presented = Optional.ofNullable(
                        exchange.getRequestHeaders().getFirst("Authorization"))
                .map(header -> new String(
                        Base64.getDecoder().decode(header.substring("Basic ".length())), StandardCharsets.UTF_8));
        presented.ifPresent(logins::add);
        exchange.getResponseHeaders().set("Connection", "close");
        if (movedTo != null) {
            exchange.getResponseHeaders().set("Location", "http://" + movedTo + exchange.getRequestURI());
            exchange.sendResponseHeaders(301, -1);
        } else if (down) {
            exchange.sendResponseHeaders(503, -1);
        } else if (presented.filter(accepted).isEmpty()) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
            send(exchange, 401, "text/plain", ("Wrong login " + presented.orElse("")).getBytes(StandardCharsets.UTF_8));
        } else if (readOnly && exchange.getRequestURI().toString().contains("receive-pack")) {
            exchange.sendResponseHeaders(403, -1);
        } else if (exchange.getRequestURI().getPath().contains("/info/lfs/")) {
            serveLfs(exchange);
        } else {
            serve(exchange);
        }
    }

    /** LFS's batch API and basic transfers, on the folder in which git-lfs itself keeps a local repository's content. */
    private void serveLfs(HttpExchange exchange) throws IOException {
        String name = Path.of(exchange.getRequestURI().getPath()).getFileName().toString();
        byte[] body = exchange.getRequestBody().readAllBytes();
        if (lfsDown) {
            exchange.sendResponseHeaders(503, -1);
        } else if (name.equals("batch")) {
            JsonNode batch = new ObjectMapper().readTree(body);
            for (JsonNode object : batch.path("objects")) {
                ((ObjectNode) object)
                        .putObject("actions")
                        .putObject(batch.path("operation").asText())
                        .put("href", url() + "/info/lfs/" + object.path("oid").asText());
            }
            send(exchange, 200, "application/vnd.git-lfs+json", batch.toString().getBytes(StandardCharsets.UTF_8));
        } else {
            Path file = repository.resolve(Path.of("lfs/objects", name.substring(0, 2), name.substring(2, 4), name));
            if (exchange.getRequestMethod().equals("PUT")) {
                Files.createDirectories(file.getParent());
                Files.write(file, body);
            }
            send(exchange, 200, "application/octet-stream", body.length == 0 ? Files.readAllBytes(file) : new byte[0]);
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder("git", "http-backend").redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .putAll(Map.of(
                        "GIT_PROJECT_ROOT", repository.getParent().toString(),
                        "GIT_HTTP_EXPORT_ALL", "1",
                        "REMOTE_USER", "bot",
                        "REQUEST_METHOD", exchange.getRequestMethod(),
                        "PATH_INFO", exchange.getRequestURI().getPath(),
                        "QUERY_STRING",
                                Objects.toString(exchange.getRequestURI().getQuery(), ""),
                        "CONTENT_TYPE",
                                Objects.toString(exchange.getRequestHeaders().getFirst("Content-Type"), "")));
        Process backend = builder.start();
        try (OutputStream in = backend.getOutputStream()) {
            exchange.getRequestBody().transferTo(in);
        }
        String[] reply =
                new String(backend.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1).split("\r\n\r\n", 2);
        Matcher type = Pattern.compile("Content-Type: (.*)").matcher(reply[0]);
        send(
                exchange,
                reply[0].contains("Status: 404") ? 404 : 200,
                type.find() ? type.group(1) : "text/plain",
                reply[1].getBytes(StandardCharsets.ISO_8859_1));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
