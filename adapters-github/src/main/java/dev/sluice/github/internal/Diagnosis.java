package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the settings on GitHub that will get in Sluice's way. */
public final class Diagnosis {
    private Diagnosis() {}

    public static List<String> ofRepository(Graph graph) {
        JsonNode repository =
                graph.send(Document.named("RepositorySettings"), Map.of()).path("repository");
        String name = repository.path("nameWithOwner").asText();
        // An app's token has no permission to show.
        if (Set.of("READ", "TRIAGE")
                .contains(repository.path("viewerPermission").asText())) {
            throw new ServiceException(
                    Kind.UNAUTHORIZED, "The GitHub token's account can't push to " + name + ". Give it write access.");
        }
        List<String> warnings = new ArrayList<>();
        if (repository.path("isArchived").asBoolean()) {
            warnings.add(name + " is archived, so nothing can be pushed to it. Unarchive it in its settings.");
        }
        if (!repository.path("squashMergeAllowed").asBoolean()) {
            warnings.add(name
                    + " forbids squash merges, so the lifecycle can't merge. Allow them under Settings > General.");
        }
        if (repository.path("mergeQueue").isObject()) {
            warnings.add(
                    name
                            + " has a merge queue, which the lifecycle can't use. Queue its pull requests yourself, or turn the queue off.");
        }
        return warnings;
    }
}
