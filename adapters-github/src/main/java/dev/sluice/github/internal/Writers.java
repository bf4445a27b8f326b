package dev.sluice.github.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kohsuke.github.GHPermissionType;

/**
 * Who has write access to the repository. An author's association doesn't tell: a member may lack access, and a writer
 * may show as a contributor. An answer holds only for what its subject had written by then, so new text is judged afresh.
 */
public final class Writers {
    private static final Duration WRITER_KEPT = Duration.ofMinutes(5);
    private static final Duration STRANGER_KEPT = Duration.ofHours(1);

    /** The list of collaborators shows only those whom the token can see, so the newest authors are asked about singly. */
    private static final int ASKED_SINGLY = 5;

    private static final Set<String> CAN_PUSH = Set.of("WRITE", "MAINTAIN", "ADMIN");

    private final GitHubGraph graph;
    private final Rest rest;
    private final Clock clock;
    private final PageSize pageSize = new PageSize();
    private final Map<String, Answer> known = new Recent<>();

    public Writers(GitHubGraph graph, Rest rest, Clock clock) {
        this.graph = graph;
        this.rest = rest;
        this.clock = clock;
    }

    /** Something that a person wrote or edited, at a time on GitHub's clock. */
    record Act(String login, Instant at) {
        /** Empty for an app, a deleted account, or a placeholder from an import. */
        static Optional<Act> of(JsonNode actor, JsonNode at) {
            return actor.path("__typename").asText().equals("User")
                    ? Optional.of(new Act(actor.path("login").asText(), GitHubGraph.instant(at)))
                    : Optional.empty();
        }
    }

    /** The logins of those among these people who can push. */
    Set<String> among(Collection<Act> acts) {
        Map<String, Instant> newest = new LinkedHashMap<>();
        acts.stream()
                .sorted(Comparator.comparing(Act::at).reversed())
                .forEach(act -> newest.putIfAbsent(act.login(), act.at()));
        Map<String, Boolean> writes = new HashMap<>();
        newest.forEach((login, at) -> Optional.ofNullable(known.get(login))
                .filter(answer -> answer.holds(at, clock.instant()))
                .ifPresent(answer -> writes.put(login, answer.writes())));
        List<String> unknown = newest.keySet().stream()
                .filter(login -> !writes.containsKey(login))
                .toList();
        Map<String, Boolean> listed = listed(unknown.stream().skip(ASKED_SINGLY).toList());
        newest.forEach((login, at) -> writes.computeIfAbsent(login, unused -> {
            boolean answer = Optional.ofNullable(listed.get(login)).orElseGet(() -> canPush(login));
            known.put(login, new Answer(answer, at, clock.instant().plus(answer ? WRITER_KEPT : STRANGER_KEPT)));
            return answer;
        }));
        writes.values().removeIf(answer -> !answer);
        return Set.copyOf(writes.keySet());
    }

    /** Always asks GitHub. */
    boolean canPush(String login) {
        return rest.callUnless(refusal -> refusal.status() == 404, repository -> repository.getPermission(login))
                .filter(permission -> permission == GHPermissionType.WRITE || permission == GHPermissionType.ADMIN)
                .isPresent();
    }

    static Document query(int logins) {
        String variables = IntStream.range(0, logins)
                .mapToObj(i -> ", $u" + i + ": String!")
                .collect(Collectors.joining());
        String fields = IntStream.range(0, logins)
                .mapToObj(i -> "u%s: collaborators(login: $u%s, first: 1) { ...access }".formatted(i, i))
                .collect(Collectors.joining("\n"));
        return Document.of("query Access($owner: String!, $name: String!" + variables
                + ") { repository(owner: $owner, name: $name) {\n" + fields + "\n} }");
    }

    /** Leaves out those for whom GitHub gives no list, as it gives none to some tokens. */
    private Map<String, Boolean> listed(List<String> logins) {
        Map<String, Boolean> writes = new HashMap<>();
        for (PageSize.Batch<String> batch : pageSize.batches(graph, logins, some -> {
            Map<String, String> variables = new HashMap<>();
            some.forEach(login -> variables.put("u" + variables.size(), login));
            return graph.attempt(query(some.size()), variables);
        })) {
            for (int i = 0; i < batch.asked().size(); i++) {
                String login = batch.asked().get(i);
                String path = "/repository/u" + i;
                JsonNode edges = batch.reply().data().at(path + "/edges");
                if (edges.isArray()
                        && batch.reply().errorWithin(path, error -> false).isEmpty()) {
                    writes.put(login, edges.valueStream().anyMatch(edge -> grantsPush(edge, login)));
                }
            }
        }
        return writes;
    }

    private static boolean grantsPush(JsonNode edge, String login) {
        return edge.at("/node/login").asText().equalsIgnoreCase(login)
                && CAN_PUSH.contains(edge.path("permission").asText());
    }

    private record Answer(boolean writes, Instant newestAct, Instant expires) {
        boolean holds(Instant act, Instant now) {
            return !act.isAfter(newestAct) && now.isBefore(expires);
        }
    }
}
