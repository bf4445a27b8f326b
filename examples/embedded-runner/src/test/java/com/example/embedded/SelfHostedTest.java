package com.example.embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.PullRequest;
import dev.sluice.port.Verdict;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SelfHostedTest {
    private static final String DELIVERY = "{\"changed\":\"SHOP-2\"}";

    /** From: printf %s "$DELIVERY" | openssl dgst -sha256 -hmac a-secret-for-tests */
    private static final String SIGNATURE = "cddc2e98a9273ad35ef55c43d6f2b88be6a4ecf6b7a911fb58eab5d7e3793750";

    private final MemoryBoard board = new MemoryBoard("a-secret-for-tests");
    private final MemoryChat chat = new MemoryChat(Set.of("operator"));

    @TempDir
    Path folder;

    private Git git;
    private BareForge forge;

    @BeforeEach
    void createRepository() throws Exception {
        git = new Git(Files.createDirectory(folder.resolve("shop.git")));
        git.run("init", "--bare", "--initial-branch=main");
        git.run("update-ref", "refs/heads/main", git.run("commit-tree", git.run("write-tree"), "-m", "Begin"));
        forge = new BareForge(git.repository());
    }

    @Test
    void ourForgeOpensAndMergesAPullRequestForEachTicket() {
        board.add("SHOP-1", "Add a basket");
        board.add("SHOP-2", "Add a till");

        try (Sluice sluice = sluice(Shop.AGENT).build()) {
            assertEquals(List.of(), sluice.runUntilIdle());
        }

        assertEquals(List.of("Done", "Done"), List.of(board.columnOf("SHOP-1"), board.columnOf("SHOP-2")));
        assertEquals("SHOP-1.txt\nSHOP-2.txt", git.run("ls-tree", "--name-only", "main"));
        PullRequest pull = forge.onBranch("agent/shop-1").get(0);
        assertEquals("SHOP-1: Add a basket", git.run("log", "-1", "--format=%s", pull.mergeCommit().orElseThrow()));
        assertFalse(forge.comments().isEmpty());
    }

    @Test
    void onlyAnOperatorsReplyInOurChatAnswersAQuestion() {
        Agent unsure = assignment -> assignment.prompt().contains("Make it wicker")
                ? Shop.AGENT.run(assignment)
                : Answer.of(Verdict.NEEDS_HUMAN);
        board.add("SHOP-1", "Add a basket");

        try (Sluice sluice = sluice(unsure).build()) {
            sluice.runUntilIdle();
            MemoryChat.Message question = chat.messages().get(0);
            assertTrue(question.text().startsWith("[shop] SHOP-1 (Add a basket): "), question.text());

            chat.post("visitor", "Make it wicker", Optional.of(question.id()));
            sluice.runUntilIdle();
            assertEquals("Needs Human", board.columnOf("SHOP-1"));

            chat.post("operator", "Make it wicker", Optional.of(question.id()));
            sluice.runUntilIdle();
            assertEquals("Done", board.columnOf("SHOP-1"));
        }
    }

    @Test
    void aSignedDeliveryWakesAPollAndOthersAreRefused() throws Exception {
        BlockingQueue<String> heardOf = new LinkedBlockingQueue<>();
        board.add("SHOP-1", "Add a basket");

        try (Sluice sluice = sluice(Shop.AGENT).listener(step -> heardOf.add(step.key())).build()) {
            sluice.pause();
            sluice.start();
            assertEquals("SHOP-1", heardOf.take()); // The first poll is over, and the next is a day away.
            board.add("SHOP-2", "Add a till");

            HttpServer server = SelfHosted.serveWebhooks(sluice, 0);
            try {
                assertEquals(401, post(server, DELIVERY, Optional.empty()));
                assertEquals(401, post(server, "{}", Optional.of(SIGNATURE)));
                assertEquals(200, post(server, DELIVERY, Optional.of(SIGNATURE)));
            } finally {
                server.stop(0);
            }

            String key;
            do {
                key = heardOf.take();
            } while (key.equals("SHOP-1"));
            assertEquals("SHOP-2", key);
        }
    }

    private Sluice.Builder sluice(Agent agent) {
        return Sluice.builder()
                .state(folder.resolve("state"))
                .poll(Duration.ofDays(1))
                .project(SelfHosted.shop(git.repository().toString(), board, forge, chat).toBuilder()
                        .agent(agent)
                        .build());
    }

    private static int post(HttpServer server, String body, Optional<String> signature) throws Exception {
        URI route = URI.create("http://localhost:" + server.getAddress().getPort() + "/webhooks/tracker");
        HttpRequest.Builder request = HttpRequest.newBuilder(route).POST(HttpRequest.BodyPublishers.ofString(body));
        signature.ifPresent(value -> request.header("X-Signature", value));
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
    }
}
