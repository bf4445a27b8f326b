package dev.sluice.docs;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Timer;
import dev.sluice.fsm.Waits;
import java.time.Duration;

/** Three levels, overlapping groups, every kind of edge, two rows of one name, and a start at no initial child. */
final class Player {
    enum State {
        DOWN,
        OFF,
        ON,
        MENU,
        ACTIVE,
        LOADING,
        PLAYING,
        PAUSED,
        JAMMED
    }

    record Loaded(long number) {}

    static final Group<State> QUIET = Group.of("quiet", State.MENU, State.PAUSED);
    static final Group<State> SEATED = Group.of("seated", State.PLAYING, State.PAUSED);
    static final Timer<Waits> DOZE = Timer.of("doze", Duration.ofMinutes(5));
    static final Request<Waits, Loaded, String> LOAD =
            Request.<Waits, String>of("load", (facts, number) -> "load").answeredBy(Loaded.class, Loaded::number);

    static final Machine<State, Waits, Object, String> MACHINE = Machine.<State, Waits, Object, String>builder(
                    "player", State.PAUSED)
            .nest(State.ON, State.MENU, State.ACTIVE)
            .nest(State.DOWN, State.OFF, State.JAMMED)
            .nest(State.ACTIVE, State.LOADING, State.PLAYING, State.PAUSED)
            .finalStates(State.OFF, State.JAMMED)
            .waitsIn(waits -> waits, (old, waits) -> waits)
            .owner(State.ACTIVE, LOAD)
            .onEntry(State.ON)
            .emit(Emit.of("lamp on"))
            .onEntry(State.ACTIVE)
            .emit(Emit.of("spin up"))
            .onExit(State.ACTIVE)
            .emit(Emit.of("spin down"))
            .onEntry(State.LOADING)
            .ask(LOAD)
            .onEntry(State.PLAYING)
            .emit(Emit.of("unmute"))
            .onEntry(QUIET)
            .start(DOZE)
            .onExit(SEATED)
            .emit(Emit.of("save place"))
            .row("play")
            .from(State.MENU)
            .on("play")
            .to(State.ACTIVE)
            .row("play")
            .from(State.PAUSED)
            .on("play", "pause")
            .when(Guard.onFacts("has disc", waits -> true))
            .to(State.PLAYING)
            .row("loaded")
            .from(State.LOADING)
            .onReply(LOAD)
            .to(State.PLAYING)
            .row("pause")
            .from(State.PLAYING)
            .on("pause")
            .to(State.PAUSED)
            .row("replay")
            .from(State.PLAYING)
            .on("back")
            .to(State.PLAYING)
            .row("louder")
            .from(State.PLAYING)
            .on(Integer.class)
            .stay()
            .row("hint")
            .from(State.MENU)
            .after(Duration.ofSeconds(30))
            .stay()
            .emit(Emit.of("show hint"))
            .row("reload")
            .from(State.PAUSED)
            .on("back")
            .to(State.ACTIVE)
            .row("reset")
            .from(State.ON)
            .on("reset")
            .to(State.ON)
            .row("jam")
            .from(State.ACTIVE)
            .on("jam")
            .to(State.JAMMED)
            .row("hold")
            .from(State.ACTIVE)
            .on("hold")
            .to(State.PAUSED)
            .cancel(LOAD)
            .row("sleep")
            .from(QUIET)
            .after(DOZE)
            .to(State.OFF)
            .row("eject")
            .from(SEATED)
            .on("eject")
            .to(State.MENU)
            .build();

    private Player() {}
}
