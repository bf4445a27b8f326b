package dev.sluice.benchmarks;

import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.linear.LinearSimulator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;

/** The Linear simulator in a process of its own, which answers each line of its input with a line. */
final class Linear implements AutoCloseable {
    private final Process process = new ProcessBuilder(
                    Bench.JAVA, "-XX:+UseSerialGC", "-cp", Bench.CLASS_PATH, Linear.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    private final PrintWriter orders = new PrintWriter(process.outputWriter(), true);
    private final BufferedReader replies = process.inputReader();

    Linear() throws IOException {}

    /** The value of a project's {@code board} key. */
    String board() throws IOException {
        return "{type: linear, team: %s, label: %s, token: %s, webhookSecret: %s, endpoint: '%s'}"
                .formatted(
                        LinearSimulator.TEAM,
                        LinearSimulator.LABEL,
                        LinearSimulator.TOKEN,
                        LinearSimulator.WEBHOOK_SECRET,
                        ask("endpoint"));
    }

    void importIssues(int count) throws IOException {
        ask("import " + count);
    }

    /** Adds an issue, and returns the time at which its webhook set out for this port. */
    Instant addAndDeliver(int port) throws IOException {
        return Instant.parse(ask("add " + port));
    }

    long requests() throws IOException {
        return Long.parseLong(ask("requests"));
    }

    ProcessHandle process() {
        return process.toHandle();
    }

    private String ask(String order) throws IOException {
        orders.println(order);
        return Objects.requireNonNull(replies.readLine(), "the simulator has ended");
    }

    @Override
    public void close() {
        orders.close();
        process.onExit().join();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try (LinearSimulator linear = new LinearSimulator(Clock.systemUTC())) {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] words = line.split(" ", 2);
                Object reply = switch (words[0]) {
                    case "endpoint" -> linear.endpoint();
                    case "requests" -> linear.requestCount();
                    case "import" ->
                        linear.importIssues(Integer.parseInt(words[1]), "Todo").size();
                    case "add" -> deliverNewIssue(linear, client, words[1]);
                    default -> throw new IllegalArgumentException(line);
                };
                System.out.println(reply);
            }
        }
    }

    private static Instant deliverNewIssue(LinearSimulator linear, HttpClient client, String port)
            throws IOException, InterruptedException {
        linear.takeDeliveries();
        linear.add("A task", "What the task needs.", "Todo");
        Delivery delivery = linear.takeDeliveries().get(0);
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port + "/webhooks/linear"))
                .POST(HttpRequest.BodyPublishers.ofByteArray(delivery.bytes()));
        delivery.headers().forEach(request::header);
        Instant sent = Instant.now();
        int status = client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
        if (status / 100 != 2) {
            throw new IOException("the webhook was answered with " + status);
        }
        return sent;
    }
}
