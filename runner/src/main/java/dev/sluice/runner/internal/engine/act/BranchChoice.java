package dev.sluice.runner.internal.engine.act;

import dev.sluice.port.Card;
import dev.sluice.runner.internal.job.Claim;
import dev.sluice.runner.internal.job.Whereabouts;
import dev.sluice.runner.internal.rules.BranchPrefix;
import java.util.Optional;

/** Settles the prefix of a ticket's branch before its first job: that of its card's earlier work, or else the project's. */
final class BranchChoice {
    private BranchChoice() {}

    /** The branch that the ticket should have, if that has another prefix than its present one. */
    static Optional<String> other(Attempt attempt, Claim claim) {
        Card card = claim.card();
        return attempt.project
                .git
                .call(git -> attempt.project.records.whereabouts(claim))
                .flatMap(found -> choose(attempt, card, found))
                .filter(branch -> !BranchPrefix.in(branch, card).equals(BranchPrefix.in(card.branch(), card)))
                .filter(branch -> !isNamedByBoard(attempt, card));
    }

    private static Optional<String> choose(Attempt attempt, Card card, Whereabouts found) {
        return found.recorded().stream()
                .findFirst()
                .or(() -> found.pushed().stream()
                        .filter(branch -> Ownership.hasPullRequestToAdopt(attempt, card, branch))
                        .findFirst())
                .or(() -> BranchPrefix.in(card.branch(), card)
                        .filter(present -> !found.begun())
                        .map(present -> BranchPrefix.of(attempt.project.config.branchPrefix())
                                        .text()
                                + card.branch().substring(present.text().length())));
    }

    /** A stored name doesn't tell a former prefix from a board's own choice, so the board is asked. */
    private static boolean isNamedByBoard(Attempt attempt, Card card) {
        return !isUsual(card)
                && attempt.readCard().filter(BranchChoice::isUsual).isEmpty();
    }

    private static boolean isUsual(Card card) {
        return BranchPrefix.in(card.branch(), card)
                .filter(BranchPrefix::isUsual)
                .isPresent();
    }
}
