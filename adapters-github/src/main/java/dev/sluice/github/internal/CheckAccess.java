package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.Map;
import java.util.Optional;

/** Finds out whether the token can read checks. Otherwise that shows only once a paid change has reached CI. */
public final class CheckAccess {
    private static final String UNREADABLE = "The GitHub token can't read this private repository's check runs";

    private final GitHubGraph graph;
    private final Rest rest;
    private boolean proven;

    public CheckAccess(GitHubGraph graph, Rest rest) {
        this.graph = graph;
        this.rest = rest;
    }

    /** As {@link #examine()}, but free once the token has passed. */
    public void require() {
        if (!proven) {
            examine();
        }
    }

    /**
     * Reads the checks of the latest commits and pull requests, since CI may run on only one of the two.
     *
     * @return a warning, if the token can't read check runs and the repository shows no sign of having any
     * @throws ServiceException of kind {@code UNAUTHORIZED}, if it does
     */
    Optional<String> examine() {
        proven = false;
        JsonNode repository = graph.partial("SomeChecks", Map.of())
                .whole(error ->
                        !Failures.isForbidden(error) && GitHubGraph.path(error).startsWith("/repository/"))
                .path("repository");
        JsonNode tip = repository.at("/defaultBranchRef/target/oid");
        proven =
                graph.isPublic() || repository.findValue("status") != null || !tip.isTextual() || mayList(tip.asText());
        if (proven) {
            return Optional.empty();
        }
        if (repository.path("workflows").isObject()) {
            throw new ServiceException(Kind.UNAUTHORIZED, UNREADABLE + "." + Failures.CHECKS_ADVICE);
        }
        return Optional.of(UNREADABLE + ", so Sluice will stop if it ever gets any." + Failures.CHECKS_ADVICE);
    }

    /** GraphQL refuses only runs that exist, but REST refuses the list itself. */
    private boolean mayList(String commit) {
        Response response = rest.direct("GET", "/commits/" + commit + "/check-runs?per_page=1", null);
        if (!response.ok() && !Failures.isRefusal(response)) {
            throw Failures.of(response);
        }
        return response.status() != 403;
    }
}
