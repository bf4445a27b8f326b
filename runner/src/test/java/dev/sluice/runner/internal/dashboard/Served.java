package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.Sluice;
import dev.sluice.port.Agent;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.CardEdit;
import dev.sluice.runner.LocalBoard;
import dev.sluice.runner.Project;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.testing.Desk;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Policy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** A running engine with its dashboard, and a plain HTTP client for it. */
final class Served implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final Rig rig;
    final Sluice sluice;
    private final Activity activity;
    Dashboard dashboard;

    Served(Path dir, Desk desk, UnaryOperator<Project.Builder> settings) {
        rig = new Rig(dir, desk, settings);
        activity = new Activity(rig.sluice().projects(), Clock.systemUTC());
        sluice = rig.builder()
                .clock(Clock.systemUTC())
                .poll(Duration.ofMillis(300))
                .listener(activity)
                .build();
        sluice.start();
        dashboard = Dashboard.start(sluice, activity, rig.state, 0);
    }

    /** On the same port. */
    void restartDashboard() {
        int port = dashboard.address().getPort();
        dashboard.close();
        dashboard = Dashboard.start(sluice, activity, rig.state, port);
    }

    Path tokenFile() {
        return rig.state.resolve("web-token");
    }

    String token() {
        return Disk.read(tokenFile()).orElseThrow().strip();
    }

    /** The address of a page, as a link that logs in. */
    String link(String path) {
        return origin() + path + "?token=" + token();
    }

    static Served pipeline(Path dir) {
        return new Served(dir, new LocalDesk(), project -> project);
    }

    static Served lifecycle(Path dir) {
        return new Served(
                dir,
                new LocalDesk(),
                project -> project.workflow(WorkflowType.LIFECYCLE)
                        .policy(Policy.defaults().toBuilder()
                                .requiredChecks(List.of())
                                .build()));
    }

    /** A pipeline whose agent is a shell script. */
    static Served scripted(Path dir, String script, String... variables) {
        AgentProgram program = AgentProgram.builder()
                .type(AgentProgram.Type.COMMAND)
                .addCommand("sh", "-c", script)
                .addEnv(variables)
                .build();
        return new Served(
                dir, new LocalDesk(), project -> project.agent(Optional.empty()).agentProgram(program));
    }

    LocalBoard board() {
        return sluice.localBoard(Rig.PROJECT);
    }

    String add(String title, String column) {
        return board().add(CardEdit.builder().title(title).column(column).build())
                .key();
    }

    void awaitState(String key, String state) {
        Rig.until(() -> sluice.status().stream()
                .anyMatch(ticket -> ticket.key().equals(key) && ticket.state().equals(state)));
    }

    void awaitCall(String key, Stage stage) {
        Rig.until(() -> rig.agent.waitingAt(key).equals(Optional.of(stage)));
    }

    void answer(String key, Stage stage, Agent script) {
        awaitCall(key, stage);
        rig.agent.release(key, stage, script);
    }

    String origin() {
        return "http://" + dashboard.address().getAuthority();
    }

    HttpRequest.Builder request(String path) {
        return anonymous(path).header("Authorization", "Bearer " + token());
    }

    HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(URI.create(origin() + path)).timeout(Duration.ofSeconds(60));
    }

    HttpResponse<String> get(String path) {
        return send(request(path));
    }

    /** The first answer that has this text. */
    String awaitText(String path, String text) {
        AtomicReference<String> body = new AtomicReference<>();
        await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            body.set(get(path).body());
            assertThat(body.get()).contains(text);
        });
        return body.get();
    }

    /** A form of names and values in turn, with no Origin. */
    HttpRequest.Builder form(String path, String... fields) {
        StringJoiner form = new StringJoiner("&");
        for (int i = 0; i < fields.length; i += 2) {
            form.add(fields[i] + "=" + Links.encode(fields[i + 1]));
        }
        return request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form.toString()));
    }

    HttpResponse<String> post(String path, String... fields) {
        return send(form(path, fields).header("Origin", origin()));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return send(request, HttpResponse.BodyHandlers.ofString());
    }

    static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        return HTTP.sendAsync(request.build(), body).join();
    }

    @Override
    public void close() {
        dashboard.close();
        sluice.close();
        rig.close();
    }
}
