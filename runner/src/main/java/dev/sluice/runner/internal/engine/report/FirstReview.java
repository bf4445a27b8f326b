package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.store.JournalDigest.Judgement;
import dev.sluice.runner.internal.store.Rows.JobRow;
import dev.sluice.workflow.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds how a ticket's first round of reviews went, in any workflow. A round is a run of jobs that judge the change, so it
 * takes in every lens, retry and refuter. One that was cut short with nothing decided doesn't count.
 */
record FirstReview(Position<?, ?> position, Map<Integer, Judgement> judgements) {
    record Result(boolean passed, Instant at) {}

    /** Empty until a round is decided. */
    Optional<Result> among(List<JobRow> jobs) {
        List<JobRow> round = new ArrayList<>();
        for (JobRow job : jobs) {
            if (job.stage().judgesChange()) {
                round.add(job);
            } else if (!round.isEmpty()) {
                Optional<Result> result = of(round, Optional.of(job));
                if (result.isPresent()) {
                    return result;
                }
                round.clear();
            }
        }
        return round.isEmpty() ? Optional.empty() : of(round, Optional.empty());
    }

    private Optional<Result> of(List<JobRow> round, Optional<JobRow> next) {
        Optional<JobRow> blocker = round.stream().filter(this::blocks).findFirst();
        boolean refuted = round.stream().anyMatch(job -> isRefuter(job.stage()));
        boolean mayBeRefuted = refuted
                || (next.isEmpty() && position.workflow().stages().stream().anyMatch(FirstReview::isRefuter));
        if (blocker.isPresent() && !mayBeRefuted) {
            return blocker.get().endedAt().map(at -> new Result(false, at));
        }
        JobRow last = round.get(round.size() - 1);
        if (!judgements.containsKey(last.number())) {
            return Optional.empty();
        }
        // A refuter may have confirmed a mere remark, so what followed tells whether a blocking finding stood.
        boolean mayStand =
                blocker.isPresent() && (!refuted || round.stream().anyMatch(job -> gave(job, Verdict.CONFIRMED)));
        boolean passed;
        if (next.isPresent()) {
            passed = !mayStand || next.get().stage().access() != Stage.Access.EDIT;
        } else if (wentOn(blocker.isPresent())) {
            passed = true;
        } else if (mayStand && refuted && position.phase() == Phase.FAILED) {
            passed = false;
        } else {
            return Optional.empty();
        }
        return last.endedAt().map(at -> new Result(passed, at));
    }

    /** Whether the ticket has left its reviews behind. A workflow needn't mark an approval, if nothing blocked. */
    private boolean wentOn(boolean blocked) {
        Phase phase = position.phase();
        return position.facts().approved().isPresent()
                || (!blocked && (phase == Phase.AWAITING || phase == Phase.FINISHED));
    }

    private boolean blocks(JobRow job) {
        Judgement judgement = judgements.get(job.number());
        return judgement != null
                && job.stage().reportsFindings()
                && (judgement.verdict() == Verdict.FAIL || judgement.blockingFinding());
    }

    private boolean gave(JobRow job, Verdict verdict) {
        Judgement judgement = judgements.get(job.number());
        return judgement != null && judgement.verdict() == verdict;
    }

    private static boolean isRefuter(Stage stage) {
        return stage.judgesChange() && !stage.reportsFindings();
    }
}
