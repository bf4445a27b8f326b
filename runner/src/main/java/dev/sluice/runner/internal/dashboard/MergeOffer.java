package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.dashboard.Merges.MergeReport;
import dev.sluice.runner.internal.dashboard.Merges.MergeState;
import java.util.Optional;

/** What a ticket's page says about merging its open pull request on the local forge. */
record MergeOffer(PullRequest pr, Optional<String> objection, Optional<MergeReport> attempt) {
    boolean isUnderWay() {
        return attempt.filter(it -> it.state() == MergeState.UNDER_WAY).isPresent();
    }

    boolean hasFailed() {
        return attempt.filter(it -> it.state() == MergeState.REFUSED || it.state() == MergeState.FAILED)
                .isPresent();
    }

    /** Only beside a reason that the page shows for this head. */
    boolean offersForce() {
        return objection.isPresent()
                || attempt.filter(it ->
                                it.state() == MergeState.REFUSED && it.head().equals(pr.head()))
                        .isPresent();
    }
}
