package dev.sluice.simulators.github;

import dev.sluice.simulators.github.Pull.Discussion;
import dev.sluice.simulators.github.Pull.Review;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The repository's pull requests, and what people do to them. */
public final class PullRequests {
    private static final Pattern CLOSING =
            Pattern.compile("\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\\s+#(\\d{1,9})", Pattern.CASE_INSENSITIVE);

    private final Hub hub;
    private final Checks checks;
    private final ProjectBoard project;
    private final Map<List<String>, Optional<String>> mergedTrees = new HashMap<>();
    private Map<String, String> tips = Map.of();
    private volatile boolean computing;

    PullRequests(Hub hub, Checks checks, ProjectBoard project) {
        this.hub = hub;
        this.checks = checks;
        this.project = project;
    }

    /** A pull request as a test sees it. Its state is OPEN, CLOSED or MERGED. */
    public record View(
            long number,
            String state,
            String branch,
            String head,
            boolean draft,
            String title,
            String body,
            Set<String> labels,
            List<String> comments) {}

    public List<View> all() {
        synchronized (hub.lock) {
            followPushes();
            return hub.pulls.primary().values().stream().map(this::view).toList();
        }
    }

    public View get(long number) {
        synchronized (hub.lock) {
            followPushes();
            return view(pull(number));
        }
    }

    /** Opens a pull request from a branch that was pushed. */
    public long open(String branch, String title, String body) {
        synchronized (hub.lock) {
            return open(branch, hub.git.defaultBranch(), title, body, false);
        }
    }

    /** Opens a pull request from a stranger's fork, whose branch has this name. */
    public long openFromFork(String branch) {
        synchronized (hub.lock) {
            String elsewhere = "fork-" + hub.nextId();
            hub.git.commit(elsewhere, "fork.txt", elsewhere);
            long number = open(elsewhere, "From a fork", "");
            change(number, pull -> pull.withBranch(branch).withFromFork(true));
            hub.git.deleteBranch(elsewhere);
            return number;
        }
    }

    public void close(long number) {
        synchronized (hub.lock) {
            hub.edit(number, issue -> issue.withClosedAs("CLOSED"));
            leaveQueue(number, pull(number).mergeCommit().isPresent() ? "merged" : "manual", Optional.empty());
            announce("pull_request", "closed", number);
        }
    }

    public void retarget(long number, String base) {
        synchronized (hub.lock) {
            tips = hub.git.branches();
            change(number, pull -> pull.withBase(base));
            announce("pull_request", "edited", number);
        }
    }

    public void reopen(long number) {
        hub.edit(number, issue -> issue.withClosedAs(Optional.empty()));
        announce("pull_request", "reopened", number);
    }

    /** Squash-merges with GitHub's default message, as an administrator who may bypass protection. */
    public void merge(long number) {
        synchronized (hub.lock) {
            followPushes();
            squash(number, Optional.empty(), Optional.empty());
        }
    }

    /** Comments as {@link GitHubSimulator#MAINTAINER}. */
    public void comment(long number, String body) {
        project.comment(number, body);
    }

    /** Comments in the conversation, and returns the comment's id. */
    public String comment(long number, String login, String body) {
        return project.comment(number, login, body);
    }

    public void label(long number, String label) {
        hub.label(number, label);
    }

    public void approve(long number, String author) {
        review(number, author, "APPROVED", "");
    }

    /** Returns the review's id. */
    public String requestChanges(long number, String author, String body) {
        return review(number, author, "CHANGES_REQUESTED", body);
    }

    /** Adds a review in any of GitHub's states, and returns its id. */
    public String review(long number, String author, String state, String body) {
        synchronized (hub.lock) {
            Review review = new Review("PRR_" + hub.nextId(), author, state, body);
            change(number, pull -> pull.withReviews(Hub.plus(pull.reviews(), review)));
            announce("pull_request_review", "submitted", number);
            return review.id();
        }
    }

    public void dismiss(long number, String reviewId) {
        change(
                number,
                pull -> pull.withReviews(pull.reviews().stream()
                        .map(old -> old.id().equals(reviewId)
                                ? new Review(old.id(), old.author(), "DISMISSED", old.body())
                                : old)
                        .toList()));
    }

    /** Comments on a line, and returns the new thread's id. */
    public String startThread(long number, String path, int line, String author, String body) {
        synchronized (hub.lock) {
            Discussion thread = new Discussion("PRRT_" + hub.nextId(), path, line, false, List.of());
            change(number, pull -> pull.withThreads(Hub.plus(pull.threads(), thread)));
            reply(number, thread.id(), author, body);
            return thread.id();
        }
    }

    public void reply(long number, String threadId, String author, String body) {
        Review comment = new Review(review(number, author, "COMMENTED", ""), author, "COMMENTED", body);
        changeThread(
                number,
                threadId,
                old -> new Discussion(
                        old.id(), old.path(), old.line(), old.resolved(), Hub.plus(old.comments(), comment)));
    }

    public void resolve(long number, String threadId) {
        changeThread(number, threadId, old -> new Discussion(old.id(), old.path(), old.line(), true, old.comments()));
    }

    /** While this is on, GitHub hasn't worked out whether anything can be merged. */
    public void computingMergeability(boolean on) {
        computing = on;
    }

    long open(String branch, String base, String title, String body, boolean draft) {
        tips = hub.git.branches();
        long number = hub.newIssue(GitHubSimulator.REPOSITORY, title, body);
        hub.pulls
                .primary()
                .put(
                        number,
                        ImmutablePull.builder()
                                .number(number)
                                .branch(branch)
                                .base(base)
                                .head(tip(branch))
                                .draft(draft)
                                .fromFork(false)
                                .build());
        announce("pull_request", "opened", number);
        checks.headSeen(tip(branch));
        return number;
    }

    /** Pushes go straight to the repository, so they are noticed here. Deleting a branch closes its pull request. */
    void followPushes() {
        List<ImmutablePull> open = hub.pulls.primary().values().stream()
                .filter(pull -> !pull.fromFork() && state(pull).equals("OPEN"))
                .toList();
        if (!open.isEmpty()) {
            tips = hub.git.branches();
        }
        for (Pull pull : open) {
            String tip = tips.get(pull.branch());
            if (tip == null) {
                close(pull.number());
            } else if (!tip.equals(pull.head())) {
                change(pull.number(), old -> old.withHead(tip));
                leaveQueue(pull.number(), "manual", Optional.empty());
                if (hub.settings.staleApprovalsDismissed && hub.settings.protects(pull.base())) {
                    pull.reviews().stream()
                            .filter(review -> review.state().equals("APPROVED"))
                            .forEach(review -> dismiss(pull.number(), review.id()));
                }
                announce("pull_request", "synchronize", pull.number());
                checks.headSeen(tip);
            }
        }
    }

    String state(Pull pull) {
        return state(pull, hub.issue(pull.number()));
    }

    static String state(Pull pull, Issue issue) {
        if (pull.mergeCommit().isPresent()) {
            return "MERGED";
        }
        return issue.closedAs().isPresent() ? "CLOSED" : "OPEN";
    }

    /** GitHub's {@code mergeStateStatus}. */
    String mergeState(Pull pull) {
        if (computing || !state(pull).equals("OPEN")) {
            return "UNKNOWN";
        }
        if (mergedTree(pull).isEmpty()) {
            return "DIRTY";
        }
        if (pull.draft()) {
            return "DRAFT";
        }
        RepositorySettings settings = hub.settings;
        if (settings.protects(pull.base())
                && settings.upToDateRequired
                && !hub.git.contains(pull.head(), tip(pull.base()))) {
            return "BEHIND";
        }
        if (breaksRule(pull) || (settings.hasQueue(pull.base()) && settings.queueShowsBlocked)) {
            return "BLOCKED";
        }
        return checks.results(pull.head()).containsValue(false) ? "UNSTABLE" : "CLEAN";
    }

    /** The queue takes a pull request that is behind, since it builds each on the base's tip. */
    boolean canEnqueue(Pull pull) {
        return !Set.of("UNKNOWN", "DIRTY", "DRAFT").contains(mergeState(pull)) && !breaksRule(pull);
    }

    /** Does nothing for a pull request that isn't in the queue. */
    void leaveQueue(long number, String reason, Optional<String> group) {
        if (pull(number).placeInQueue().isPresent()) {
            Pull.Removal removal = new Pull.Removal("RFMQE_" + hub.nextId(), reason, group);
            change(
                    number,
                    old -> old.withPlaceInQueue(OptionalInt.empty()).withRemovals(Hub.plus(old.removals(), removal)));
            announce("pull_request", "dequeued", number);
        }
    }

    /** GitHub has none unless the base requires a review. */
    Optional<String> reviewDecision(Pull pull) {
        if (!hub.settings.approvalRequired || !hub.settings.protects(pull.base())) {
            return Optional.empty();
        }
        Map<String, String> verdicts = new HashMap<>();
        pull.reviews().stream()
                .filter(review ->
                        hub.writers.contains(review.author()) && !review.state().equals("COMMENTED"))
                .forEach(review -> verdicts.put(review.author(), review.state()));
        return Stream.of("CHANGES_REQUESTED", "APPROVED")
                .filter(verdicts::containsValue)
                .findFirst()
                .or(() -> Optional.of("REVIEW_REQUIRED"));
    }

    /** The branch's own tip, which a lagging pull request doesn't show yet. */
    Optional<String> branchTip(Pull pull) {
        return pull.fromFork() ? Optional.of(pull.head()) : Optional.ofNullable(tips.get(pull.branch()));
    }

    Pull byId(String id) {
        return Optional.of(id)
                .filter(text -> text.matches("PR_\\d{1,9}"))
                .map(text -> hub.pulls.primary().get(ProjectBoard.number(text)))
                .orElseThrow(() -> Graph.noSuchNode(id));
    }

    /** Whatever part of the message isn't given comes from the title and the branch's commits. */
    String squash(long number, Optional<String> title, Optional<String> body) {
        Pull pull = pull(number);
        Issue issue = hub.issue(number);
        String base = tip(pull.base());
        String message = title.orElse(issue.title() + " (#" + number + ")") + "\n\n"
                + body.orElseGet(() -> hub.git.run("log", "--format=* %B", base + ".." + pull.head()));
        String commit = hub.git.commitTree(pull.base(), base, mergedTree(pull).orElseThrow(), message);
        change(number, old -> old.withMergeCommit(commit));
        close(number);
        if (pull.base().equals(hub.git.defaultBranch())) {
            CLOSING.matcher(issue.body() + "\n" + message)
                    .results()
                    .map(match -> Long.parseLong(match.group(1)))
                    .filter(closed -> hub.issues.primary().containsKey(closed)
                            && !hub.pulls.primary().containsKey(closed))
                    .forEach(closed -> project.close(closed, "COMPLETED"));
        }
        project.merged(issue.body());
        return commit;
    }

    ImmutablePull pull(long number) {
        return Objects.requireNonNull(hub.pulls.primary().get(number), () -> "no pull request " + number);
    }

    void change(long number, UnaryOperator<ImmutablePull> change) {
        synchronized (hub.lock) {
            hub.pulls.primary().put(number, change.apply(pull(number)));
        }
    }

    private void changeThread(long number, String id, UnaryOperator<Discussion> change) {
        change(
                number,
                pull -> pull.withThreads(pull.threads().stream()
                        .map(old -> old.id().equals(id) ? change.apply(old) : old)
                        .toList()));
    }

    private boolean breaksRule(Pull pull) {
        RepositorySettings settings = hub.settings;
        Map<String, Boolean> results = checks.results(pull.head());
        return settings.protects(pull.base())
                && (!settings.requiredChecks.stream().allMatch(name -> results.getOrDefault(name, false))
                        || !reviewDecision(pull).orElse("APPROVED").equals("APPROVED")
                        || (settings.resolutionRequired
                                && !pull.threads().stream().allMatch(Discussion::resolved))
                        || settings.signaturesRequired
                        || !settings.requiredDeployments.isEmpty()
                        || !settings.unmetRules.isEmpty());
    }

    private Optional<String> mergedTree(Pull pull) {
        return mergedTrees.computeIfAbsent(
                List.of(tip(pull.base()), pull.head()), pair -> hub.git.mergedTree(pair.get(0), pair.get(1)));
    }

    private String tip(String branch) {
        return Objects.requireNonNull(tips.get(branch), () -> "no branch " + branch);
    }

    private View view(Pull pull) {
        Issue issue = hub.issue(pull.number());
        return new View(
                pull.number(),
                state(pull),
                pull.branch(),
                pull.head(),
                pull.draft(),
                issue.title(),
                issue.body(),
                issue.labels(),
                issue.commentTexts());
    }

    void announce(String event, String action, long number) {
        synchronized (hub.lock) {
            hub.deliver(
                    event,
                    Map.of(
                            "action",
                            action,
                            "pull_request",
                            Map.of(
                                    "number",
                                    number,
                                    "merged",
                                    pull(number).mergeCommit().isPresent())));
        }
    }
}
