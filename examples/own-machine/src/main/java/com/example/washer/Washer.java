package com.example.washer;

import static com.example.washer.Washer.Input.*;
import static com.example.washer.Washer.State.*;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import java.util.List;

/** A washer that goes on where it was after a power cut. Its facts are that place, which does a history state's job. */
public final class Washer {
    public enum State { RUNNING, WASHING, RINSING, DRYING, NO_POWER, FINISHED }
    public enum Input { NEXT, STOP, POWER_LOST, POWER_BACK }

    public static final Machine<State, State, Input, String> MACHINE = declare();

    private static Machine<State, State, Input, String> declare() {
        var washer = Machine.<State, State, Input, String>builder("washer", RUNNING)
                .nest(RUNNING, WASHING, RINSING, DRYING)
                .finalStates(FINISHED);
        washer.onEntry(RUNNING).emit(Emit.of("lock door"))
                .onExit(RUNNING).emit(Emit.of("unlock door"))
                .row("rinse").from(WASHING).on(NEXT).to(RINSING)
                .row("dry").from(RINSING).on(NEXT).to(DRYING)
                .row("stop").from(RUNNING).on(STOP).to(FINISHED)
                .row("lose power").from(RUNNING).on(POWER_LOST).to(NO_POWER);
        for (State phase : List.of(WASHING, RINSING, DRYING)) {
            washer.onEntry(phase).update((last, event) -> phase)
                    .row("resume " + phase).from(NO_POWER).on(POWER_BACK)
                    .when(Guard.onFacts("was " + phase, last -> last == phase)).to(phase);
        }
        return washer.build();
    }

    private Washer() {}
}
