package dev.sluice.runner.internal.engine.report;

import dev.sluice.port.Stage;
import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Effect.StartJob;
import dev.sluice.workflow.Phase;
import java.time.Instant;
import java.util.Optional;

/** Words what a trial came to, as a clause that can follow a person's act. */
record Outcomes(Instant now) {
    String ofOrder(Command command, Trial trial) {
        return switch (command) {
            case REPLY -> "the ticket starts again, with your words as guidance";
            case REVISE -> "the agent reworks the change as you ask";
            case APPROVE ->
                trial.before().facts().barred().isPresent()
                        ? "the held commit goes on as it is"
                        : "the change goes on as it is";
            case STOP -> ofMove(trial);
            case RETRY -> ofRetry(trial);
        };
    }

    String ofMove(Trial trial) {
        boolean stops = hasAgent(trial.before()) && trial.changesState();
        return (stops ? "the agent stops, and " : "") + next(trial);
    }

    boolean hasAgent(Position<?, ?> position) {
        return position.awaitsJob(position.facts().job(), now);
    }

    private String ofRetry(Trial trial) {
        if (trial.last(RerunChecks.class).isPresent()) {
            return "the failing checks run again";
        }
        if (trial.last(MergeBase.class).isPresent()) {
            return "Sluice tries again to merge the base into the branch";
        }
        return withSlot(trial).last(StartJob.class).isPresent()
                ? "the job that failed runs again, and finished work is kept"
                : "only the step that was held is repeated";
    }

    private String next(Trial trial) {
        Position<?, ?> after = trial.after();
        return switch (after.phase()) {
            case QUEUED -> "the ticket is queued" + firstStep(withSlot(trial));
            case WORKING, AWAITING ->
                after.waitingFor(now)
                        .map(wait -> "the ticket waits for " + wait)
                        .orElse("the ticket goes on");
            case FAILED -> "the ticket waits for a person";
            case RELEASED -> after.dropped().isPresent() ? "Sluice drops the ticket" : "the ticket is parked";
            case FINISHED -> "the ticket is finished";
        };
    }

    private static String firstStep(Trial started) {
        Optional<Stage> stage =
                started.last(StartJob.class).map(start -> start.order().stage());
        if (stage.isPresent()) {
            return stage.get().judgesChange() ? " for a review of the branch as it is" : " for the agent";
        }
        return started.last(OpenPr.class).isPresent() ? " to open its pull request" : "";
    }

    /** The trial as it goes on once the card has been moved and a slot is free. */
    private Trial withSlot(Trial trial) {
        Trial settled = trial.settled(now);
        return settled.after().phase() == Phase.QUEUED
                ? settled.then(Ticket.trialDispatch(now)).settled(now)
                : settled;
    }
}
