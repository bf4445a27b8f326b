package com.example.embedded;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.Sluice;
import dev.sluice.port.Board;
import dev.sluice.port.Chat;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import dev.sluice.workflow.Policy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The shop with a board, a forge and a chat of our own, and a server for the board's webhook. */
public final class SelfHosted {
    private SelfHosted() {}

    public static Project shop(String repository, Board board, Forge forge, Chat chat) {
        return Project.builder()
                .name("shop")
                .repo(repository)
                .workflow(WorkflowType.LIFECYCLE)
                .board(board)
                .forge(forge)
                .addChats(chat)
                .policy(Policy.builder().requiredChecks(List.of()).build()) // This forge has no CI.
                .build();
    }

    /** Listens on loopback. Port 0 takes any free one. */
    public static HttpServer serveWebhooks(Sluice sluice, int port) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/webhooks/tracker", exchange -> {
            try (exchange) {
                Map<String, String> headers = new HashMap<>();
                exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, values.get(0)));
                byte[] body = exchange.getRequestBody().readNBytes(1 << 20); // A longer one fails its signature.
                exchange.sendResponseHeaders(sluice.receiveWebhook("tracker", headers, body) ? 200 : 401, -1);
            }
        });
        server.start();
        return server;
    }
}
