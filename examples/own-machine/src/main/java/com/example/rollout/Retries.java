package com.example.rollout;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Part;
import dev.sluice.fsm.Timer;
import java.time.Duration;

/** A part for any machine that tries something three times. Its facts are the number of failures. */
final class Retries {
    static final Timer<Integer> BACK_OFF = Timer.of("back off", failures -> Duration.ofMinutes(5L * failures));
    static final Guard<Integer, Object> THIRD = Guard.onFacts("third failure", failures -> failures >= 3);

    static <S extends Enum<S>, E, X> Part<S, Integer, E, X> of(S failed, S again, S idle, X alarm) {
        return machine -> machine
                .onEntry(idle).update((failures, event) -> 0)
                .onEntry(failed).update((failures, event) -> failures + 1).start(BACK_OFF)
                .row("give up").from(failed).eventless().when(THIRD).to(idle).emit(Emit.of(alarm))
                .row("retry").from(failed).after(BACK_OFF).to(again);
    }

    private Retries() {}
}
