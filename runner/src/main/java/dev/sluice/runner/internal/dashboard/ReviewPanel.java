package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.PullRequest;
import dev.sluice.port.internal.ValueStyle;
import dev.sluice.runner.Change;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** The part of a ticket's page that shows its change. */
@Value.Immutable
@ValueStyle
abstract class ReviewPanel {
    /** The ticket's page. */
    abstract String address();

    abstract Optional<PullRequest> pullRequest();

    abstract Optional<String> head();

    abstract Optional<String> unpushed();

    abstract List<Change.Summary> summaries();

    abstract ReviewRounds rounds();

    abstract List<CheckOutputs.Shown> checks();

    abstract Optional<String> lastReviewed();

    abstract Optional<DiffView> diff();

    @Value.Default
    DiffScope scope() {
        return DiffScope.ALL;
    }

    /** Why the change couldn't be read. */
    abstract Optional<String> problem();

    final boolean isSinceReview() {
        return scope() == DiffScope.SINCE_REVIEW;
    }

    final boolean showsUnpushed() {
        return scope() == DiffScope.UNPUSHED;
    }

    final String addressOf(DiffScope scope) {
        return scope == DiffScope.ALL ? address() : address() + "?" + scope.query;
    }

    final boolean hasAnything() {
        return pullRequest().isPresent()
                || problem().isPresent()
                || !summaries().isEmpty()
                || !rounds().all().isEmpty()
                || diff().filter(diff -> isSinceReview() || !diff.files().isEmpty())
                        .isPresent();
    }

    final Optional<String> pullRequestUrl() {
        return Links.outside(pullRequest().flatMap(PullRequest::url));
    }

    /** The pull request's tab of checks on GitHub, or else its page. */
    final Optional<String> checksUrl() {
        return pullRequestUrl().map(url -> url.matches(".*/pull/\\d+") ? url + "/checks" : url);
    }

    final String diffAddress() {
        return address() + "/diffs/" + diff().orElseThrow().id();
    }

    /** The latest, and the first too if the latest is so short that it may tell only of the rework. */
    final boolean opensSummary(int index) {
        int last = summaries().size() - 1;
        return index == last
                || (index == 0
                        && summaries().get(last).text().length()
                                < summaries().get(0).text().length());
    }

    /** What a commit is to the one that is shown. */
    final String standing(String commit) {
        if (head().equals(Optional.of(commit))) {
            return "";
        }
        return unpushed().equals(Optional.of(commit)) ? "not pushed yet" : "not the commit shown";
    }

    static final class Builder extends ImmutableReviewPanel.Builder {}
}
