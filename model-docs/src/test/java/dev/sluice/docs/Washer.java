package dev.sluice.docs;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.time.Duration;

/** A machine with one parent, timers, a request and an eventless row. */
final class Washer {
    enum State {
        IDLE,
        RUNNING,
        WEIGHING,
        WASHING,
        RINSING,
        DRYING,
        DONE
    }

    enum Button {
        START,
        STOP,
        RINSE,
        LIGHT
    }

    record Weighed(long number, int kilos) {}

    record Facts(int kilos, Waits waits) {}

    static final Facts EMPTY = new Facts(0, Waits.NONE);

    static final Request<Facts, Weighed, String> WEIGH = Request.<Facts, String>of("weigh", (facts, number) -> "weigh")
            .cancelledBy((facts, number) -> "stop weighing")
            .answeredBy(Weighed.class, Weighed::number);

    static final Machine<State, Facts, Object, String> MACHINE = Machine.<State, Facts, Object, String>builder(
                    "washer", State.IDLE)
            .nest(State.RUNNING, State.WEIGHING, State.WASHING, State.RINSING, State.DRYING)
            .finalStates(State.DONE)
            .waitsIn(Facts::waits, (facts, waits) -> new Facts(facts.kilos(), waits))
            .onEntry(State.RUNNING)
            .emit(Emit.of("lock door"))
            .onExit(State.RUNNING)
            .emit(Emit.of("unlock door"))
            .onEntry(State.WEIGHING)
            .ask(WEIGH)
            .onEntry(State.WASHING)
            .emit(Emit.of("fill"))
            .onExit(State.WASHING)
            .emit(Emit.of("drain"))
            .row("start")
            .from(State.IDLE)
            .on(Button.START)
            .to(State.RUNNING)
            .row("stop")
            .from(State.RUNNING)
            .on(Button.STOP)
            .to(State.IDLE)
            .emit(Emit.of("beep"))
            .row("overrun")
            .from(State.RUNNING)
            .after(Duration.ofHours(2))
            .to(State.IDLE)
            .row("light")
            .from(State.RUNNING)
            .on(Button.LIGHT)
            .stay()
            .emit(Emit.of("light drum"))
            .row("skip")
            .from(State.RUNNING)
            .on(Button.RINSE)
            .to(State.RINSING)
            .row("weighed")
            .from(State.WEIGHING)
            .onReply(WEIGH)
            .to(State.WASHING)
            .update((facts, reply) -> new Facts(reply.kilos(), facts.waits()))
            .row("rinse")
            .from(State.WASHING)
            .after(Duration.ofMinutes(30))
            .to(State.RINSING)
            .row("dry")
            .from(State.RINSING)
            .after(Duration.ofMinutes(10))
            .to(State.DRYING)
            .row("light load")
            .from(State.DRYING)
            .eventless()
            .when(Guard.onFacts("under 2 kg", facts -> facts.kilos() < 2))
            .to(State.DONE)
            .row("dried")
            .from(State.DRYING)
            .after(Duration.ofMinutes(20))
            .to(State.DONE)
            .build();

    private Washer() {}
}
