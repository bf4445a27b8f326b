package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Finding;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Change.Review;
import dev.sluice.runner.internal.display.ReportWords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A change's reviews, by the commit that they looked at, the newest first. */
record ReviewRounds(List<Round> all) {
    /** A finding, and the commit whose lines it counts, if that is known. */
    record Raised(Finding finding, Optional<String> commit, boolean refuted) {
        boolean blocks() {
            return finding.blocking() && !refuted;
        }

        String label() {
            return refuted ? "Refuted" : finding.blocking() ? "Blocking" : "Minor";
        }

        String tone() {
            return refuted ? "parked" : finding.blocking() ? "trouble" : "turn";
        }
    }

    /** The reviews and refutations of one commit, and their findings with the blocking ones first. */
    record Round(Optional<String> commit, List<Review> reviews, List<Raised> findings) {
        /** A failed review fails its round, unless all that it found was refuted. */
        boolean failed() {
            return findings.stream().anyMatch(Raised::blocks)
                    || (reviews.stream().anyMatch(review -> review.verdict() == Verdict.FAIL)
                            && reviews.stream().noneMatch(review -> review.verdict() == Verdict.REFUTED));
        }

        String outcome() {
            long blocking = findings.stream().filter(Raised::blocks).count();
            return blocking > 0
                    ? ReportWords.count(blocking, "blocking finding")
                    : failed() ? "Failed" : "Nothing blocks";
        }
    }

    /** @param open the findings that the workflow holds against the change now */
    static ReviewRounds of(List<Review> reviews, List<Finding> open) {
        List<Round> rounds = new ArrayList<>();
        for (int end = reviews.size(), start = end - 1; start >= 0; start--) {
            if (start == 0 || opensRound(reviews.get(start), reviews.get(start - 1))) {
                List<Review> own = reviews.subList(start, end);
                Stream<Raised> findings = rounds.isEmpty() ? latest(own, reviews, open) : raised(own, List.of());
                rounds.add(new Round(Optional.of(own.get(0).commit()), own, worstFirst(findings)));
                end = start;
            }
        }
        if (rounds.isEmpty() && !open.isEmpty()) {
            rounds.add(new Round(Optional.empty(), List.of(), worstFirst(latest(List.of(), reviews, open))));
        }
        return new ReviewRounds(rounds);
    }

    /** A commit may be reviewed again after other jobs, and what was found before then no longer stands. */
    private static boolean opensRound(Review review, Review before) {
        return !review.commit().equals(before.commit()) || (!refutes(review) && review.job() > before.job() + 1);
    }

    static boolean refutes(Review review) {
        return review.verdict() == Verdict.REFUTED || review.verdict() == Verdict.CONFIRMED;
    }

    /** Who gave the review, in words. */
    static String voice(Review review) {
        if (refutes(review)) {
            return "A second opinion on a finding";
        }
        return review.task().equals(Stage.REVIEW.key()) ? "The reviewer" : "The reviewer for " + review.task();
    }

    static String verdict(Review review) {
        return switch (review.verdict()) {
            case PASS -> "passed";
            case FAIL -> "failed";
            default -> review.verdict().name().toLowerCase(Locale.ROOT);
        };
    }

    /** A refuter's answer names no finding, so those that aren't open count as refuted only if there is an answer for each. */
    private static Stream<Raised> latest(List<Review> own, List<Review> all, List<Finding> open) {
        List<Finding> found = findings(own).toList();
        List<Finding> dropped =
                found.stream().filter(finding -> !open.contains(finding)).toList();
        long refutations = own.stream()
                .filter(review -> review.verdict() == Verdict.REFUTED)
                .count();
        Stream<Raised> carriedOver = open.stream()
                .filter(finding -> !found.contains(finding))
                .map(finding -> new Raised(finding, commitOf(finding, all), false));
        return Stream.concat(raised(own, refutations >= dropped.size() ? dropped : List.of()), carriedOver);
    }

    private static Optional<String> commitOf(Finding finding, List<Review> reviews) {
        return reviews.stream()
                .filter(review -> review.findings().contains(finding))
                .map(Review::commit)
                .reduce((earlier, later) -> later);
    }

    private static Stream<Finding> findings(List<Review> reviews) {
        return reviews.stream().flatMap(review -> review.findings().stream()).distinct();
    }

    private static Stream<Raised> raised(List<Review> own, List<Finding> refuted) {
        return findings(own)
                .map(finding -> new Raised(finding, Optional.of(own.get(0).commit()), refuted.contains(finding)));
    }

    private static List<Raised> worstFirst(Stream<Raised> findings) {
        return findings.sorted(Comparator.comparing(Raised::refuted).thenComparing(raised -> !raised.blocks()))
                .toList();
    }

    /** The latest round's, which go beside the code. */
    List<Raised> findings() {
        return all.isEmpty() ? List.of() : all.get(0).findings();
    }
}
