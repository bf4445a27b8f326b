package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.adapters.internal.Response;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.Map;

/** What a board and a forge both need of the repository and the token. */
final class Access {
    private Access() {}

    /**
     * Returns the repository, if the token's account may write to it.
     *
     * @param part "issues" or "pull requests"
     */
    static JsonNode require(GiteaApi api, People people, String part) {
        JsonNode repository = api.repository();
        String name = api.account().repository();
        String login = people.self().path("login").asText();
        if (!repository.at("/permissions/push").asBoolean()) {
            throw refusal("Gitea's account " + login + " can't write to " + name + ". Give it write access.");
        }
        if (repository.path("archived").asBoolean() || repository.path("mirror").asBoolean()) {
            throw refusal("Gitea's repository " + name + " is archived or a mirror, and so takes no changes.");
        }
        requireTurnedOn(api, repository, part);
        // Comments and labels need this scope on pull requests too.
        requireScope(api, "issues/0/comments");
        return repository;
    }

    static void requireTurnedOn(GiteaApi api, JsonNode repository, String part) {
        if (!repository.path("has_" + part.replace(' ', '_')).asBoolean()
                || (part.equals("issues") && repository.hasNonNull("external_tracker"))) {
            throw refusal("Gitea's repository " + api.account().repository() + " has " + part
                    + " turned off. Turn them on in its settings.");
        }
    }

    /** Gitea checks a write's scope before its subject, and nothing has the number 0, so this changes nothing. */
    static void requireScope(GiteaApi api, String path) {
        Response response = api.attempt("POST", path, Map.of());
        if (response.status() == 403) {
            api.checked(response);
        }
    }

    private static ServiceException refusal(String message) {
        return new ServiceException(Kind.UNAUTHORIZED, message);
    }
}
