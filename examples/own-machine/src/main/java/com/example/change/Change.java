package com.example.change;

import static com.example.change.Change.Input.*;
import static com.example.change.Change.State.*;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;

/** A change that gets three tries at review. Its facts are the number of rejections. */
final class Change {
    enum State { WRITING, REVIEW, MERGED, STUCK }
    enum Input { SUBMIT, APPROVE, REJECT }

    static final Machine<State, Integer, Input, String> MACHINE =
            Machine.<State, Integer, Input, String>builder("change", WRITING).finalStates(MERGED, STUCK)
                    .row("submit").from(WRITING).on(SUBMIT).to(REVIEW).emit(Emit.of("ask for a review"))
                    .row("merge").from(REVIEW).on(APPROVE).to(MERGED)
                    .row("give up").from(REVIEW).on(REJECT).when(Guard.onFacts("third try", n -> n == 2)).to(STUCK)
                    .row("rework").from(REVIEW).on(REJECT).to(WRITING).update((n, input) -> n + 1)
                    .build();

    private Change() {}
}
