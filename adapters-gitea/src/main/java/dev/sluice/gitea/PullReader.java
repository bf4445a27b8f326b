package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Check;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.ServiceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads pull requests in full. Gitea's own {@code mergeable} ignores protection, so whether one can be merged is worked out. */
final class PullReader {
    private final GiteaApi api;
    private final People people;
    private final Pulls pulls;
    private final Conflicts conflicts = new Conflicts();

    /** By base. */
    private final Map<String, Set<String>> refusals = new HashMap<>();

    PullReader(GiteaApi api, People people, Pulls pulls) {
        this.api = api;
        this.people = people;
        this.pulls = pulls;
    }

    /** One that Gitea fails on is left out, so that it holds up no other. */
    List<PullRequest> read(Set<Long> numbers) {
        Writers writers = people.writers();
        Map<String, Protection> protections = new HashMap<>();
        List<PullRequest> read = new ArrayList<>();
        for (long number : numbers) {
            try {
                pulls.find(number).ifPresent(pull -> read.add(inFull(pull, writers, protections)));
            } catch (ServiceException failure) {
                if (numbers.size() == 1) {
                    throw failure;
                }
                api.requireLocal(failure);
            }
        }
        return read;
    }

    /** Notes why Gitea refused a merge, since that may name a rule which the token can't see. */
    void refused(String base, String reason) {
        refusals.computeIfAbsent(base, any -> new HashSet<>()).add(reason.toLowerCase(Locale.ROOT));
    }

    private PullRequest inFull(JsonNode pull, Writers writers, Map<String, Protection> protections) {
        long number = pull.path("number").asLong();
        PullRequest.Builder read = pulls.outline(pull)
                .latestComment(new Comments(api, people)
                        .on(number).stream()
                                .reduce((earlier, later) -> later)
                                .map(comment -> comment.path("id").asText()));
        if (!Pulls.isOpen(pull) || pull.path("mergeable").asBoolean()) {
            conflicts.forget(number);
        }
        if (!Pulls.isOpen(pull)) {
            return read.build();
        }
        boolean current = pulls.isCurrent(pull);
        List<Check> checks = new Statuses(api).checks(pull.at("/head/sha").asText());
        Reviews reviews = Reviews.of(api, number, writers);
        read.checks(checks).changeRequests(reviews.changeRequests());
        if (!current) {
            return read.build();
        }
        if (pull.path("draft").asBoolean()) {
            return read.mergeability(Mergeability.BLOCKED)
                    .obstacle("it is a draft")
                    .build();
        }
        if (!pull.path("mergeable").asBoolean()) {
            return read.mergeability(conflicts.judge(pull, api.now())).build();
        }
        Protection protection = protections.computeIfAbsent(
                Pulls.base(pull),
                base -> Protection.of(
                        api, pull.at("/base/repo"), base, String.join("\n", refusals.getOrDefault(base, Set.of()))));
        if (protection.lacksApproval(reviews)) {
            return read.mergeability(Mergeability.BLOCKED).build();
        }
        if (protection.wantsBaseTip() && !pull.path("merge_base").equals(pull.at("/base/sha"))) {
            return read.mergeability(Mergeability.BEHIND).build();
        }
        List<String> obstacles = new ArrayList<>(protection.unmetChecks(checks));
        if (!protection.letsSluiceMerge()) {
            obstacles.add("Sluice's account may not merge into " + Pulls.base(pull));
        }
        return obstacles.isEmpty()
                ? read.mergeability(Mergeability.MERGEABLE).build()
                : read.mergeability(Mergeability.BLOCKED)
                        .obstacle(String.join(", and ", obstacles))
                        .build();
    }
}
