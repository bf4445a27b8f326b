package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import dev.sluice.runner.internal.store.EngineLock;
import dev.sluice.runner.internal.web.TicketJson;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.util.JavalinBindException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server and its routes. */
public final class Dashboard implements AutoCloseable {
    static final String TEXT = "text/plain; charset=utf-8";

    private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);
    private static final String LOOPBACK = "127.0.0.1";

    /** Room for a megabyte of text, which a form's encoding can triple. */
    private static final int FORM_LIMIT = 4 << 20;

    private static final Set<String> OPEN_PATHS = Set.of("/healthz", "/metrics");

    private final Sluice sluice;
    private final WebToken token;
    private final SignIn login;
    private final Snapshots snapshots;
    private final Merges merges;
    private final TicketPages tickets;
    private final ErrorPages errors;
    private final Metrics metrics;
    private final LiveUpdates liveUpdates;
    private final Javalin server;
    private final CompletableFuture<Void> firstVisit = new CompletableFuture<>();
    private Optional<EngineLock> signpost = Optional.empty();

    private Dashboard(Sluice sluice, Activity activity, Path state, WebToken token) {
        List<Layout> layouts = sluice.projects().stream()
                .map(project -> Layout.of(sluice, project))
                .toList();
        this.sluice = sluice;
        this.token = token;
        this.login = new SignIn(token, activity.clock, path -> OPEN_PATHS.contains(path) || Assets.has(path));
        this.snapshots = new Snapshots(sluice, layouts, activity);
        this.merges = new Merges(sluice, activity::changed);
        Renderer renderer = new Renderer(ProjectSecrets.of(sluice.projects(), state, System.getenv()));
        this.tickets = new TicketPages(sluice, layouts, snapshots, merges, renderer);
        this.errors = new ErrorPages(renderer);
        this.metrics = new Metrics(activity.meters, snapshots, layouts);
        this.liveUpdates = new LiveUpdates(snapshots);
        this.server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.maxRequestSize = FORM_LIMIT;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.modifyServer(jetty -> jetty.setErrorHandler(Dashboard::refuseMalformed));
            config.routes.before(SameSite::check);
            config.routes.before(login::check);
            config.routes.after(request -> {
                if (login.admits(request)) {
                    firstVisit.complete(null);
                }
            });
            new BoardPages(sluice, layouts, snapshots, renderer).route(config.routes);
            new ReportPages(sluice, snapshots, renderer).route(config.routes);
            routeReads(config.routes);
            routeWrites(config.routes);
            routeFailures(config.routes);
        });
    }

    /**
     * Listens on loopback until closed.
     *
     * @param activity a listener that {@code sluice} was built with
     * @param state the state folder of {@code sluice}, which holds the token
     * @param port 0 for any free one
     */
    public static Dashboard start(Sluice sluice, Activity activity, Path state, int port) {
        Dashboard dashboard = new Dashboard(sluice, activity, state, WebToken.readOrMake(state));
        try {
            dashboard.server.start(LOOPBACK, port);
        } catch (JavalinBindException e) {
            throw new SluiceException(
                    "can't serve the dashboard on port " + port + ". Stop what uses that port, or choose another.", e);
        }
        try {
            dashboard.signpost = Optional.of(Signpost.putUp(state, dashboard.address(), dashboard.token));
        } catch (RuntimeException e) {
            dashboard.close();
            throw e;
        }
        dashboard.liveUpdates.start();
        return dashboard;
    }

    public URI address() {
        return URI.create("http://" + LOOPBACK + ":" + server.port() + "/");
    }

    /** Logs a browser in. It holds the token, so it belongs in no log. */
    public URI link() {
        return token.link(address());
    }

    public Secret secret() {
        return token.asSecret();
    }

    /** Completes once someone who is logged in has been answered. */
    public CompletableFuture<Void> firstVisit() {
        return firstVisit;
    }

    /** Whether closing now would give up a merge that a page has asked for. */
    public boolean isMerging() {
        return merges.isUnderWay();
    }

    private void routeReads(RoutesConfig routes) {
        tickets.route(routes);
        routes.sse("/events", liveUpdates::join);
        routes.get(
                "/api/tickets",
                request -> request.contentType("application/json; charset=utf-8")
                        .result(TicketJson.of(snapshots.current().tickets()) + "\n"));
        routes.get(
                "/metrics", request -> request.contentType(Metrics.CONTENT_TYPE).result(metrics.scrape()));
        routes.get("/healthz", this::health);
        // Left to itself, the server answers any HEAD with 200.
        routes.head("/healthz", this::health);
        Assets.route(routes);
    }

    private void routeWrites(RoutesConfig routes) {
        Actions actions = new Actions(sluice, snapshots, merges);
        routes.post("/pause", actions::pause);
        routes.post("/resume", actions::resume);
        routes.post("/tickets/{project}/{key}", actions::onTicket);
    }

    private void routeFailures(RoutesConfig routes) {
        routes.exception(UnauthorizedResponse.class, (e, request) -> errors.askForLogin(request, reason(e)));
        routes.exception(
                HttpResponseException.class, (e, request) -> errors.problem(request, e.getStatus(), reason(e)));
        routes.exception(SluiceException.class, (e, request) -> {
            int status = request.method().equals(HandlerType.GET) ? 503 : e instanceof UsageException ? 400 : 409;
            errors.problem(request, status, login.admits(request) ? reason(e) : "Sluice can't read its state");
        });
        routes.exception(RuntimeException.class, (e, request) -> {
            LOG.error("the dashboard failed to answer {}", request.path(), e);
            errors.problem(request, 500, "the dashboard failed. Sluice's log says why.");
        });
    }

    /** Reads no database, so it answers even when that is the trouble. A fault's cause, after its colon, may quote a ticket. */
    private void health(Context request) {
        Optional<String> fault = sluice.engineFault().map(text -> login.admits(request) ? text : text.split(":", 2)[0]);
        request.status(fault.isEmpty() ? 200 : 503).contentType(TEXT).result(fault.orElse("ok") + "\n");
    }

    /** Jetty's own page would repeat the address, and so a link's token. */
    private static boolean refuseMalformed(Request request, Response response, Callback done) {
        response.getHeaders().put("Content-Type", TEXT);
        Content.Sink.write(
                response, true, HttpStatus.forStatus(response.getStatus()).getMessage() + "\n", done);
        return true;
    }

    private static String reason(Exception failure) {
        return Objects.requireNonNullElse(failure.getMessage(), "that didn't work");
    }

    @Override
    public void close() {
        signpost.ifPresent(EngineLock::close);
        merges.close();
        liveUpdates.close();
        server.stop();
    }
}
