package dev.sluice.lifecycle;

import dev.sluice.lifecycle.LifecycleFacts.Raised;
import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.Finding;
import dev.sluice.workflow.Event.BaseConflicts;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.JobEnded;
import dev.sluice.workflow.Rework;
import dev.sluice.workflow.Setback;
import dev.sluice.workflow.kit.JobPart;
import dev.sluice.workflow.kit.JobResults;
import dev.sluice.workflow.kit.PushPart;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How rows change the facts during review and rework. */
final class ReviewUpdates {
    /** Each refuter is paid for. One review's findings past this many stand as they are. */
    private static final int MOST_REFUTED = 20;

    private ReviewUpdates() {}

    static List<ChangeRequest> unanswered(LifecycleFacts facts) {
        return facts.pr().changeRequests().stream()
                .filter(request -> !facts.answeredReviews().contains(request.id()))
                .toList();
    }

    static LifecycleFacts beginReview(LifecycleFacts facts, Object cause) {
        return facts.toBuilder()
                .reviewedChecks(facts.pr().checks().stream().map(Check::name).toList())
                .lensesDone(0)
                .doubted(List.of())
                .confirmed(facts.confirmed().stream()
                        .filter(raised -> !raised.finding().blocking())
                        .toList())
                .waitingSince(Optional.empty())
                .build();
    }

    static LifecycleFacts reviewed(LifecycleFacts facts, JobEnded ended) {
        Set<Finding> known = Stream.concat(facts.doubted().stream(), facts.confirmed().stream())
                .map(Raised::finding)
                .collect(Collectors.toSet());
        List<Raised> raised = JobResults.findings(ended).stream()
                .distinct()
                .filter(finding -> !known.contains(finding))
                .sorted(Comparator.comparing(finding -> !finding.blocking()))
                .map(finding -> new Raised(facts.lens(), finding))
                .toList();
        int doubted = Math.min(raised.size(), MOST_REFUTED);
        return succeeded(facts)
                .lensesDone(facts.lensesDone() + 1)
                .addAllDoubted(raised.subList(0, doubted))
                .addAllConfirmed(raised.subList(doubted, raised.size()))
                .build();
    }

    static LifecycleFacts refuted(LifecycleFacts facts, JobEnded ended) {
        return succeeded(facts)
                .doubted(facts.doubted().subList(1, facts.doubted().size()))
                .build();
    }

    static LifecycleFacts confirmed(LifecycleFacts facts, JobEnded ended) {
        return refuted(facts, ended).toBuilder()
                .addConfirmed(facts.doubted().get(0))
                .build();
    }

    static LifecycleFacts approve(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().approved(facts.head()).build();
    }

    static LifecycleFacts failRound(LifecycleFacts facts, Object cause) {
        return facts.toBuilder()
                .failedRounds(facts.failedRounds() + 1)
                .rework(Rework.FINDINGS)
                .build();
    }

    static LifecycleFacts wasteRound(LifecycleFacts facts, JobEnded ended) {
        return facts.withFailedRounds(facts.failedRounds() + 1).withSetback(Optional.of(JobResults.fruitless(ended)));
    }

    /** The job could change only the lesson paths, so the verdict carries over. */
    static LifecycleFacts learned(LifecycleFacts facts, JobEnded ended) {
        return learnedElsewhere(facts, ended)
                .withApproved(Optional.of(ended.result().head()));
    }

    static LifecycleFacts learnedElsewhere(LifecycleFacts facts, JobEnded ended) {
        return succeeded(PrUpdates.follow(facts, ended.result().head()))
                .approved(Optional.empty())
                .learned(true)
                .build();
    }

    static LifecycleFacts noteRevision(LifecycleFacts facts, Commanded order) {
        return facts.toBuilder().addRevisions(order.text().strip()).build();
    }

    /** A person asks for work, so the rounds and the budget start again. */
    static LifecycleFacts takeRequests(LifecycleFacts facts, Object cause) {
        LifecycleFacts.Builder next = owe(JobPart.newBudget(facts), Rework.REQUESTED)
                .addAllGuidance(facts.revisions())
                .revisions(List.of())
                .failedRounds(0)
                .retries(0);
        for (ChangeRequest request : unanswered(facts)) {
            next.addAnsweredReviews(request.id())
                    .addGuidance((request.author() + " requested changes. " + request.text()).strip());
        }
        return next.build();
    }

    static LifecycleFacts fixChecks(LifecycleFacts facts, Object cause) {
        return unasked(facts, Rework.RED_CI, Setbacks.failingChecks(facts));
    }

    static LifecycleFacts resolveConflicts(LifecycleFacts facts, BaseConflicts conflicts) {
        return unasked(facts, Rework.CONFLICT, Setback.of("The branch " + conflicts.summary() + "."));
    }

    static LifecycleFacts markersLeft(LifecycleFacts facts, JobEnded ended) {
        return unasked(facts, facts.rework().orElseThrow(), JobResults.fruitless(ended));
    }

    /** A retry may then run the checks again. */
    static LifecycleFacts giveUpRework(LifecycleFacts facts, Object cause) {
        return facts.toBuilder().rework(Optional.empty()).unmended(facts.head()).build();
    }

    static LifecycleFacts reworked(LifecycleFacts facts, JobEnded ended) {
        return succeeded(PrUpdates.follow(facts, ended.result().head()))
                .reworkSummary(reworkSummary(facts, ended))
                .build();
    }

    static String reworkSummary(LifecycleFacts facts, JobEnded ended) {
        return PushPart.summary(facts, facts.reworkSummary().orElse(""), ended);
    }

    private static LifecycleFacts unasked(LifecycleFacts facts, Rework cause, Setback task) {
        return owe(facts, cause)
                .unaskedReworks(facts.unaskedReworks() + 1)
                .setback(task)
                .build();
    }

    private static LifecycleFacts.Builder owe(LifecycleFacts facts, Rework cause) {
        return facts.toBuilder()
                .rework(cause)
                .reviewedChecks(List.of())
                .updates(0)
                .barred(Optional.empty())
                .reworkSummary(Optional.empty())
                .approved(Optional.empty())
                .waitingSince(Optional.empty());
    }

    private static LifecycleFacts.Builder succeeded(LifecycleFacts facts) {
        return facts.toBuilder().setback(Optional.empty());
    }
}
