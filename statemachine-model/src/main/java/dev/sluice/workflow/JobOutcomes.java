package dev.sluice.workflow;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Verdict;

/** The words for how a job ended. They hold for any task of a stage, so they name none. */
final class JobOutcomes {
    private JobOutcomes() {}

    static String of(Answer answer) {
        boolean blocks = answer.findings().stream().anyMatch(Finding::blocking);
        return answer.failure()
                .map(JobOutcomes::of)
                .orElseGet(() -> of(answer.verdict()
                        .filter(verdict -> verdict != Verdict.PASS || !blocks)
                        .orElse(Verdict.FAIL)));
    }

    private static String of(Verdict verdict) {
        return switch (verdict) {
            case PROCEED -> "the agent found the ticket fit to start";
            case DEFER -> "the agent advised against starting the ticket";
            case PLANNED -> "the agent wrote a plan";
            case DONE -> "the agent finished its work";
            case NEEDS_HUMAN -> "the agent asked for help";
            case PASS -> "a reviewer passed the change";
            case FAIL -> "a reviewer asked for changes";
            case CONFIRMED -> "a second agent confirmed a finding of the review";
            case REFUTED -> "a second agent overturned a finding of the review";
            case HEALTHY -> "the deploy is healthy";
            case FAILED -> "the deploy isn't healthy";
            case STOOD_DOWN -> "the deploy watch gave up";
        };
    }

    private static String of(Failure failure) {
        return switch (failure) {
            case RATE_LIMIT -> "the agent hit a rate limit";
            case TIMEOUT -> "the agent ran out of time";
            case NETWORK -> "the agent couldn't reach its service";
            case SCHEMA_INVALID -> "the agent gave no usable answer";
            case LOST -> "the agent's process vanished";
            case OVER_BUDGET -> "the agent stopped at its budget";
            case AUTH -> "the agent's login was refused";
            case BILLING -> "the agent's account can't pay";
            case MISSING_PROGRAM -> "the agent's program couldn't be run";
            case AGENT_ERROR -> "the agent ended with an error";
        };
    }
}
