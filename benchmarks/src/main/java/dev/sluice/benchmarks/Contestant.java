package dev.sluice.benchmarks;

import dev.sluice.fsm.Decision;
import dev.sluice.pipeline.PipelineFacts;
import dev.sluice.pipeline.Status;
import dev.sluice.workflow.Effect;
import org.jspecify.annotations.Nullable;

/** A library that holds the pipeline's rows. */
interface Contestant {
    /** The decision. A peer gives null for a refusal, as it doesn't say why. */
    @Nullable
    Decision<Status, PipelineFacts, Effect> decide(Life.Moment moment);
}
