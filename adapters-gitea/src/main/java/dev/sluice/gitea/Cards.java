package dev.sluice.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Blocker;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import dev.sluice.port.StrangersEdit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads issues as cards. A card's id is its issue's number.
 *
 * @param scope the label that puts an issue in scope, if not every one is
 * @param done the column in which a closed issue is finished, and not taken off the board
 */
record Cards(GiteaApi api, People people, Dependencies dependencies, Optional<String> scope, String done) {
    static final String DEFERRED = "deferred";

    private static final String NO_STATUS = "No Status";

    /** A change is dated before it can be seen, and a proxy's clock may differ a little from Gitea's. */
    private static final Duration OVERLAP = Duration.ofSeconds(30);

    /** Sifts by label itself, since Gitea's filter lists everything for an unknown label and mistakes labels with one name. */
    Listing poll(Optional<String> cursor) {
        Optional<Instant> since = cursor.flatMap(Cards::time);
        long began = System.nanoTime();
        List<Issue> issues = api
                .listUntil(
                        "issues?type=issues&"
                                + since.map(time -> "state=all&since=" + time).orElse("state=open"),
                        issue -> false)
                .stream()
                .map(Issue::new)
                .filter(issue -> since.isPresent() || inScope(issue))
                .toList();
        Instant next = api.now().minusNanos(System.nanoTime() - began).minus(OVERLAP);
        Listing listing = listing(issues, this::inScope);
        return Listing.builder()
                .from(listing)
                .cursor(
                        listing.unreadable().isEmpty()
                                ? Optional.of(
                                        next.truncatedTo(ChronoUnit.SECONDS).toString())
                                : since.map(Instant::toString))
                .build();
    }

    Listing read(Set<String> ids) {
        return listing(ids.stream().flatMap(id -> Issue.find(api, id).stream()).toList(), issue -> true);
    }

    Card card(Issue issue, Writers writers) {
        List<Blocker> blockers =
                dependencies.blockers(issue).stream().map(dependencies::blocker).toList();
        boolean waits = blockers.stream().anyMatch(blocker -> blocker.progress() == Progress.OPEN);
        return outline(issue, Timeline.of(api, issue.number()), writers)
                .blockers(blockers)
                .blocking(waits ? dependencies.blocking(issue) : List.of())
                .build();
    }

    private Listing listing(List<Issue> issues, Predicate<Issue> inFull) {
        Writers writers = people.writers();
        Listing.Builder listing = Listing.builder();
        for (Issue issue : issues) {
            try {
                listing.addCards(
                        inFull.test(issue)
                                ? card(issue, writers)
                                : outline(issue, Timeline.UNREAD, writers).build());
            } catch (ServiceException failure) {
                api.requireLocal(failure);
                listing.putUnreadable(Long.toString(issue.number()), String.valueOf(failure.getMessage()));
            }
        }
        return listing.build();
    }

    private Card.Builder outline(Issue issue, Timeline timeline, Writers writers) {
        JsonNode node = issue.node();
        boolean trusted = writers.vouchForIssue(issue);
        Optional<JsonNode> status = issue.labels().stream()
                .filter(label -> Labels.column(label).isPresent())
                .filter(label -> trusted || !isStrangers(label, issue, timeline, writers))
                .max(Comparator.comparingLong(timeline::order));
        String column = status.flatMap(Labels::column).orElse(NO_STATUS);
        // Gitea lets an author reopen an issue that a teammate closed to stop the work.
        boolean closed = issue.isClosed()
                || status.flatMap(timeline::reopenerSince)
                        .filter(user -> !writers.includes(user))
                        .isPresent();
        Instant createdAt = GiteaApi.instant(node.path("created_at"));
        Card.Builder card = Card.builder()
                .id(Long.toString(issue.number()))
                .key("#" + issue.number())
                .branch("agent/issue-" + issue.number())
                .title(issue.title())
                .body(issue.body())
                .url(node.path("html_url").asText())
                .column(column)
                .progress(issue.progress())
                .priority(issue.priority())
                .position(issue.label(DEFERRED).map(timeline::order).orElse(0L))
                .createdAt(createdAt)
                .updatedAt(issue.updatedAt())
                .movedAt(status.flatMap(timeline::added).map(Timeline::time))
                .latestComment(timeline.latestComment())
                .inScope(inScope(issue))
                .archived(closed
                        && !column.equalsIgnoreCase(done)
                        && !new Links(api).closedUponMerge(issue, timeline, writers));
        if (!trusted) {
            // Gitea doesn't tell who edited a body, or when, so any change may be a stranger's.
            String author = writers.triagers()
                            .map(team -> "the team " + team)
                            .filter(team -> writers.wrote(node))
                            .orElse(node.at("/user/login").asText("Ghost"))
                    + " or a teammate";
            card.strangersEdit(new StrangersEdit(createdAt, author, 0, Optional.of(issue.digest())))
                    .editedByStranger(queuedAt(status, issue, timeline, writers)
                            .filter(issue.updatedAt()::isAfter)
                            .isPresent());
        }
        return card;
    }

    /** When a teammate put on the later of the status and the scope label, and so accepted the text as it was. */
    private Optional<Instant> queuedAt(Optional<JsonNode> status, Issue issue, Timeline timeline, Writers writers) {
        return Stream.concat(status.stream(), scope.flatMap(issue::label).stream())
                .filter(label -> !isStrangers(label, issue, timeline, writers))
                .flatMap(label -> timeline.added(label).stream())
                .map(Timeline::time)
                .max(Comparator.naturalOrder());
    }

    /** A stranger may queue nothing, but a triager can label, and an issue template does so in the name of whoever files the issue. */
    private static boolean isStrangers(JsonNode label, Issue issue, Timeline timeline, Writers writers) {
        return timeline.added(label)
                .map(event -> event.path("user"))
                .filter(user -> writers.mayBeTriager(user)
                        || (user.path("id").equals(issue.node().at("/user/id")) && !writers.includes(user)))
                .isPresent();
    }

    private boolean inScope(Issue issue) {
        return scope.map(name -> issue.label(name).isPresent()).orElse(true);
    }

    private static Optional<Instant> time(String cursor) {
        try {
            return Optional.of(Instant.parse(cursor));
        } catch (DateTimeException anotherBoards) {
            return Optional.empty();
        }
    }
}
