package dev.sluice.simulators.linear;

import dev.sluice.simulators.GraphQlServer;
import dev.sluice.simulators.Operation;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import graphql.GraphQLException;
import graphql.normalized.ExecutableNormalizedField;
import graphql.schema.idl.RuntimeWiring;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Linear's front door: credentials, uploaded files, the complexity cap and the shape of its errors. */
final class Endpoint {
    private final GraphQlServer graphQl;
    private final Map<String, Response> uploads = new HashMap<>();
    private int complexityCap = 10_000;
    private int timesOutPast = Integer.MAX_VALUE;

    Endpoint(Workspace workspace, Comments comments) {
        var wiring = new Mutations(workspace, comments)
                .wire(new Queries(workspace, comments).wire(RuntimeWiring.newRuntimeWiring()));
        graphQl = new GraphQlServer(Endpoint.class, "linear.graphql", wiring);
    }

    void capComplexity(int points) {
        complexityCap = points;
    }

    void timeOutPast(int points) {
        timesOutPast = points;
    }

    /** Keeps a file, and returns its path. */
    String upload(String name, byte[] content) {
        String path = "/uploads/" + UUID.randomUUID() + "/" + name.replaceAll("[^\\w.-]", "_");
        uploads.put(path, Response.bytes(200, content));
        return path;
    }

    Response handle(Request request, Set<String> authorizations) {
        String authorization = request.header("Authorization").orElse("");
        if (request.method().equals("GET") && request.path().startsWith("/uploads/")) {
            return authorizations.contains(authorization)
                    ? uploads.getOrDefault(request.path(), Response.text(404, "Not found"))
                    : Response.text(401, "Unauthorized");
        }
        if (!request.method().equals("POST") || !request.path().equals("/graphql")) {
            return Response.text(404, "Not found");
        }
        if (authorization.startsWith("Bearer lin_api_")) {
            return error(400, "An API key doesn't take the Bearer prefix", Map.of("code", "INPUT_ERROR"));
        }
        if (!authorizations.contains(authorization)) {
            return error(401, "Authentication required, not authenticated", Map.of("code", "AUTHENTICATION_ERROR"));
        }
        return execute(Operation.of(request));
    }

    /** The reset is an hour ahead, however soon the limit really ends. */
    static Response rateLimited(Instant now) {
        return error(400, "Rate limit exceeded", Map.of("code", "RATELIMITED"))
                .header("X-RateLimit-Requests-Limit", 2500)
                .header("X-RateLimit-Requests-Remaining", 0)
                .header(
                        "X-RateLimit-Requests-Reset",
                        now.plus(Duration.ofHours(1)).toEpochMilli());
    }

    /** The form that Linear's SDK expects. */
    static Response tooManyRequests(Duration remaining) {
        return error(429, "Rate limit exceeded", Map.of("type", "ratelimited"))
                .header("Retry-After", remaining.plusMillis(999).toSeconds());
    }

    private Response execute(Operation operation) {
        long points;
        try {
            points = (tenths(graphQl.normalize(operation).getTopLevelFields()) + 9) / 10;
        } catch (GraphQLException e) {
            return error(400, String.valueOf(e.getMessage()), Map.of("code", "GRAPHQL_VALIDATION_FAILED"));
        }
        if (points > complexityCap) {
            String reason = "The query is too complex. Complexity: %d. Maximum allowed complexity: %d."
                    .formatted(points, complexityCap);
            return error(400, "Query too complex", Map.of("code", "INPUT_ERROR", "userPresentableMessage", reason));
        }
        if (points > timesOutPast) {
            return Response.text(504, "<html>Gateway Timeout</html>");
        }
        return Response.json(200, graphQl.execute(operation)).header("X-Complexity", points);
    }

    /** In tenths of a point: 1 for a scalar, 10 for an object, and a connection's children times its page size. */
    private static long tenths(List<ExecutableNormalizedField> fields) {
        long total = 0;
        for (ExecutableNormalizedField field : fields) {
            List<ExecutableNormalizedField> children = field.getChildren();
            boolean connection =
                    children.stream().anyMatch(child -> child.getName().equals("nodes"));
            Object size = field.getResolvedArguments().getOrDefault("first", Queries.DEFAULT_PAGE);
            total += children.isEmpty() ? 1 : 10 + tenths(children) * (connection ? (Integer) size : 1);
        }
        return total;
    }

    private static Response error(int status, String message, Map<String, Object> extensions) {
        return Response.json(status, Map.of("errors", List.of(Map.of("message", message, "extensions", extensions))));
    }
}
