package dev.sluice.simulators.github;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.Table;
import dev.sluice.testkit.BareRepository;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The state that the simulator's parts share. Its monitor is {@link #lock}. */
final class Hub {
    static final int MAX_BODY = 65_536;

    final Object lock;
    final BareRepository git;
    final Table<Long, ImmutableIssue> issues;
    final Table<Long, ImmutablePull> pulls;
    final Table<String, ImmutableItem> items;
    final Set<String> writers = new HashSet<>(Set.of(GitHubSimulator.BOT, GitHubSimulator.MAINTAINER));
    final List<Delivery> deliveries = new ArrayList<>();
    final RepositorySettings settings = new RepositorySettings();

    /** Whose token the request that is being answered has. */
    String viewer = GitHubSimulator.BOT;

    private final Clock clock;
    private Instant lastStamp = Instant.EPOCH;
    private long lastNumber;
    private int lastId;

    Hub(
            Object lock,
            Clock clock,
            BareRepository git,
            Table<Long, ImmutableIssue> issues,
            Table<Long, ImmutablePull> pulls,
            Table<String, ImmutableItem> items) {
        this.lock = lock;
        this.clock = clock;
        this.git = git;
        this.issues = issues;
        this.pulls = pulls;
        this.items = items;
    }

    /** Later than every earlier stamp, so that changes have an order under a clock that stands still. */
    Instant stamp() {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        lastStamp = now.isAfter(lastStamp) ? now : lastStamp.plusMillis(1);
        return lastStamp;
    }

    boolean viewerIsApp() {
        return viewer.equals(InstalledApp.LOGIN);
    }

    int nextId() {
        return ++lastId;
    }

    long newIssue(String repository, String title, String body) {
        Instant now = stamp();
        long number = ++lastNumber;
        issues.primary()
                .put(
                        number,
                        ImmutableIssue.builder()
                                .number(number)
                                .repository(repository)
                                .title(title)
                                .body(body)
                                .createdAt(now)
                                .updatedAt(now)
                                .build());
        return number;
    }

    ImmutableIssue issue(long number) {
        synchronized (lock) {
            return Objects.requireNonNull(issues.primary().get(number), () -> "no issue " + number);
        }
    }

    void edit(long number, UnaryOperator<ImmutableIssue> change) {
        synchronized (lock) {
            issues.primary().put(number, change.apply(issue(number)).withUpdatedAt(stamp()));
        }
    }

    void label(long number, String label) {
        edit(number, issue -> issue.withLabels(plus(issue.labels(), label)));
    }

    void unlabel(long number, String label) {
        edit(
                number,
                issue -> issue.withLabels(issue.labels().stream()
                        .filter(each -> !each.equalsIgnoreCase(label))
                        .toList()));
    }

    /** An event of the project names no repository. */
    void deliver(String event, Map<String, ?> payload) {
        Map<String, Object> whole = new HashMap<>(payload);
        if (!event.startsWith("projects_v2")) {
            whole.put(
                    "repository",
                    Map.of(
                            "full_name",
                            settings.name,
                            "node_id",
                            ProjectGraph.repositoryId(GitHubSimulator.REPOSITORY)));
        }
        synchronized (lock) {
            deliveries.add(sign(event, whole));
        }
    }

    Delivery sign(String event, Map<String, ?> payload) {
        String body = JsonMapper.builder().build().valueToTree(payload).toString();
        Map<String, String> headers = Map.of(
                "content-type",
                "application/json",
                "x-github-event",
                event,
                "x-github-delivery",
                new UUID(0, nextId()).toString(),
                "x-hub-signature-256",
                "sha256=" + Delivery.sign(GitHubSimulator.WEBHOOK_SECRET, body));
        return new Delivery(headers, body);
    }

    static <T> List<T> plus(Collection<T> some, T more) {
        return Stream.concat(some.stream(), Stream.of(more)).toList();
    }
}
