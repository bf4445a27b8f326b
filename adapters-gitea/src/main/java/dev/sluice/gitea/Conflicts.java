package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.PullRequest.Mergeability;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells a conflict from a check for one. Gitea shows both as not mergeable, and checks again after each push to the branch or
 * the base. So a conflict is believed only once it has lasted.
 */
final class Conflicts {
    private static final Duration LONGEST_CHECK = Duration.ofSeconds(10);

    private record Sighting(String commits, Instant first) {}

    private final Map<Long, Sighting> sightings = new HashMap<>();

    /** What a pull request that Gitea calls unmergeable is, at this time on Gitea's clock. */
    Mergeability judge(JsonNode pull, Instant now) {
        String base = pull.at("/base/sha").asText();
        if (pull.path("merge_base").asText().equals(base)) {
            return Mergeability.UNKNOWN;
        }
        String commits = base + pull.at("/head/sha").asText();
        Sighting sighting = sightings.merge(
                pull.path("number").asLong(),
                new Sighting(commits, now),
                (known, fresh) -> known.commits().equals(commits) ? known : fresh);
        // A process that reads only once has no earlier sighting, but each push dates the repository.
        boolean quiet = Stream.of(pull.at("/base/repo/updated_at"), pull.path("updated_at"))
                .allMatch(time -> hasLasted(GiteaApi.instant(time), now));
        return quiet || hasLasted(sighting.first(), now) ? Mergeability.CONFLICTING : Mergeability.UNKNOWN;
    }

    void forget(long number) {
        sightings.remove(number);
    }

    private static boolean hasLasted(Instant since, Instant now) {
        return now.isAfter(since.plus(LONGEST_CHECK));
    }
}
