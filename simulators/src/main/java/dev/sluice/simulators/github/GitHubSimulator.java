package dev.sluice.simulators.github;

import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.Operation;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.Simulator;
import dev.sluice.testkit.BareRepository;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * GitHub on loopback, with one repository and one project. Pull requests sit on a real bare repository, which is pushed
 * to by its path. A test acts as a person through {@link #pulls()} and {@link #project()}, and as CI through
 * {@link #checks()} or {@link #ci()}.
 */
public final class GitHubSimulator extends Simulator {
    public static final String OWNER = "acme";
    public static final String REPOSITORY = "acme/shop";
    public static final String TOKEN = "simulated-github-token";
    public static final String WEBHOOK_SECRET = "simulated-github-webhook-secret";

    /** The account that {@link #TOKEN} belongs to. */
    public static final String BOT = "sluice-bot";

    /** An account with write access. */
    public static final String MAINTAINER = "maintainer";

    /** An account without it. */
    public static final String STRANGER = "stranger";

    /** An installed app, which GitHub calls a bot. */
    public static final String APP = "tidy[bot]";

    /** As the author of an issue or a comment, an account that has since been deleted. */
    public static final String GHOST = "ghost";

    private static final String ENTERPRISE_REST = "/api/v3";

    private final Hub hub;
    private final Checks checks;
    private final ProjectBoard project;
    private final PullRequests pulls;
    private final Ci ci;
    private final QueuedMerges queue;
    private final Uploads uploads;
    private final InstalledApp app;
    private final RestApi rest;
    private final GraphApi graph;
    private String restPath = "";
    private boolean secondaryLimits;
    private boolean revoked;

    /** Serves a bare repository that exists. */
    public GitHubSimulator(Path repository, Clock clock) {
        super(clock);
        hub = new Hub(this, clock, new BareRepository(repository), table(), table(), table());
        checks = new Checks(hub, table(), table());
        uploads = new Uploads(hub, this::address);
        app = new InstalledApp(hub, clock);
        Comments comments = new Comments(hub, uploads);
        project = new ProjectBoard(hub, comments);
        pulls = new PullRequests(hub, checks, project);
        rest = new RestApi(hub, pulls, checks, this::endpoint);
        ci = new Ci(hub, checks, pulls);
        queue = new QueuedMerges(hub, pulls, checks, ci);
        CommitGraph commits = new CommitGraph(hub, checks);
        RefGraph refs = new RefGraph(hub, commits);
        PullGraph pullGraph = new PullGraph(hub, pulls, commits, refs, comments);
        graph = new GraphApi(hub, pullGraph, new ProjectGraph(hub, project, pullGraph, comments), commits, refs, queue);
    }

    /** Serves a new repository, made in this folder. */
    public static GitHubSimulator in(Path folder, Clock clock) {
        return new GitHubSimulator(
                BareRepository.create(folder.resolve("shop.git")).path(), clock);
    }

    /** The root of the REST API. */
    public synchronized URI endpoint() {
        return URI.create(address() + restPath);
    }

    public BareRepository git() {
        return hub.git;
    }

    public PullRequests pulls() {
        return pulls;
    }

    public Checks checks() {
        return checks;
    }

    public Ci ci() {
        return ci;
    }

    public QueuedMerges queue() {
        return queue;
    }

    public ProjectBoard project() {
        return project;
    }

    /** The app that Sluice can act as, in place of {@link #BOT}. */
    public InstalledApp app() {
        return app;
    }

    public RepositorySettings settings() {
        return hub.settings;
    }

    /** Moves the APIs to where GitHub Enterprise Server has them. */
    public synchronized void beEnterprise() {
        restPath = ENTERPRISE_REST;
    }

    public synchronized void grantWrite(String login) {
        hub.writers.add(login);
    }

    public synchronized void revokeWrite(String login) {
        hub.writers.remove(login);
    }

    /** Attaches a file, and returns the address that GitHub would put in the text. */
    public synchronized String upload(String name, byte[] content) {
        return uploads.add(name, content, Uploads.OWN_REPOSITORY);
    }

    /** Like {@link #upload}, to another repository. The token can see it, so if it is private, grant access to one too. */
    public synchronized String uploadElsewhere(String name, byte[] content, boolean isPublic) {
        return uploads.add(name, content, isPublic ? Uploads.PUBLIC_REPOSITORY : Uploads.PRIVATE_REPOSITORY);
    }

    public synchronized void tokenRevoked(boolean revoked) {
        this.revoked = revoked;
    }

    /** Has rate limits take the form of a secondary limit, instead of a spent quota. */
    public synchronized void useSecondaryLimits() {
        secondaryLimits = true;
    }

    /** The signed webhook deliveries so far, oldest first. */
    public synchronized List<Delivery> deliveries() {
        return List.copyOf(hub.deliveries);
    }

    /** A signed delivery from the organization's webhook, about another repository or another project. */
    public synchronized Delivery deliveryFromElsewhere(String event) {
        return hub.sign(
                event,
                event.startsWith("projects_v2")
                        ? Map.of(event, Map.of("node_id", "PVT_2", "project_node_id", "PVT_2", "content_type", "Issue"))
                        : Map.of("repository", Map.of("full_name", OWNER + "/other", "node_id", "R_other")));
    }

    /** Gives up on each query for more than this many cards or pull requests. */
    public synchronized void giveUpAbove(int width, Overload how) {
        graph.giveUpAbove(width, how);
    }

    /** What a GraphQL request costs of the hourly quota, by GitHub's published formula. */
    public synchronized long points(Request request) {
        return graph.points(Operation.of(request));
    }

    @Override
    protected Response handle(Request request) {
        if (request.path().startsWith("/logs/")) {
            return rest.log(request);
        }
        String path = request.path().startsWith(restPath) ? request.path().substring(restPath.length()) : "";
        if (InstalledApp.serves(path)) {
            return app.handle(request, path);
        }
        String token = request.header("Authorization")
                .filter(header -> header.matches("(Bearer|token) .*"))
                .map(header -> header.substring(header.indexOf(' ') + 1))
                .orElse("");
        boolean validToken = !revoked && token.equals(TOKEN);
        if (Uploads.serves(request)) {
            return uploads.handle(request, validToken);
        }
        if (!validToken && !app.accepts(token)) {
            return RestApi.message(401, "Bad credentials");
        }
        hub.viewer = validToken ? BOT : InstalledApp.LOGIN;
        if (request.isWrite() && hub.settings.readOnlyToken) {
            String message = Graph.NOT_ACCESSIBLE;
            return request.isGraphQl() ? GraphApi.error("FORBIDDEN", message) : RestApi.message(403, message);
        }
        pulls.followPushes();
        queue.follow();
        ci.follow();
        if (request.path().equals(restPath.isEmpty() ? "/graphql" : "/api/graphql")) {
            return graph.handle(request);
        }
        if (!request.header("X-GitHub-Api-Version").equals(Optional.of("2022-11-28"))) {
            return RestApi.message(400, "Only API version 2022-11-28 is simulated");
        }
        if (path.equals("/rate_limit")) {
            return Response.json(200, Map.of());
        }
        return hub.viewerIsApp() && path.equals("/installation/repositories")
                ? app.repositories()
                : rest.handle(request, path);
    }

    @Override
    protected Response rateLimited(Request request, Duration remaining) {
        if (secondaryLimits) {
            return RestApi.message(403, "You have exceeded a secondary rate limit.")
                    .header("Retry-After", remaining.toSeconds());
        }
        String message = "API rate limit exceeded for user ID 1.";
        // The server overwrites the Date header with the real time, so the reset is counted from that.
        return (request.isGraphQl() ? GraphApi.error("RATE_LIMITED", message) : RestApi.message(403, message))
                .header("X-RateLimit-Remaining", 0)
                .header("X-RateLimit-Reset", Instant.now().plus(remaining).getEpochSecond());
    }
}
