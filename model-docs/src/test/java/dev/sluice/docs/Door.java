package dev.sluice.docs;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import java.util.List;

/** Small machines to draw. The facts say whether the visitor has the key. */
final class Door {
    enum State {
        SHUT,
        OPEN,
        WIDE_OPEN,
        BROKEN
    }

    static final List<String> AWKWARD = List.of(
            "Building & Deploying",
            "say \"hi\": then; 'go'",
            "<b>bold</b> &amp; #35; 100%% {x} [[fork]] <<choice>>",
            "**stars** _under_ `tick` a|b \\n $$x$$",
            "turn direction LR --> end note",
            "naïve → 日本 🚀");

    private Door() {}

    static Machine<State, Boolean, String, String> machine() {
        return Machine.<State, Boolean, String, String>builder("door", State.SHUT)
                .finalStates(State.BROKEN)
                .row("unlock")
                .from(State.SHUT)
                .on(String.class)
                .when(is("push"), Guard.onFacts("has key", key -> key))
                .to(State.OPEN)
                .emit(say("creak"))
                .row("swing")
                .from(State.OPEN)
                .on(String.class)
                .when(is("push"))
                .to(State.WIDE_OPEN)
                .row("knock")
                .from(State.SHUT)
                .on(String.class)
                .when(is("knock"))
                .stay()
                .emit(say("ring"), say("bark"))
                .row("kick in")
                .from(State.SHUT, State.OPEN)
                .on(String.class)
                .when(is("kick"))
                .to(State.BROKEN)
                .row("ram")
                .from(State.SHUT)
                .on(String.class)
                .when(is("ram"))
                .to(State.BROKEN)
                .row("blow up")
                .from(State.SHUT)
                .on(String.class)
                .when(is("blast"))
                .to(State.BROKEN)
                .build();
    }

    /** Its first row, that row's guard and its effect all have this name, and so has the machine. */
    static Machine<State, Boolean, String, String> named(String name) {
        return Machine.<State, Boolean, String, String>builder(name, State.SHUT)
                .row(name)
                .from(State.SHUT)
                .on(String.class)
                .when(Guard.onFacts(name, key -> true))
                .to(State.OPEN)
                .emit(say(name))
                .row("swing")
                .from(State.OPEN)
                .on(String.class)
                .to(State.WIDE_OPEN)
                .row("stay " + name)
                .from(State.BROKEN)
                .on(String.class)
                .stay()
                .row("break")
                .from(State.WIDE_OPEN)
                .on(String.class)
                .to(State.BROKEN)
                .build();
    }

    private static Guard<Boolean, String> is(String act) {
        return Guard.of("is " + act, (key, event) -> event.equals(act));
    }

    private static Emit<Boolean, String, String> say(String sound) {
        return Emit.of(sound, (key, event) -> sound);
    }
}
