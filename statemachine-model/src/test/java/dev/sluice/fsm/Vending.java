package dev.sluice.fsm;

import java.util.List;

/** A small machine for the library's own tests. Its facts are the credit, and a drink costs 3. */
public final class Vending {
    public enum State {
        IDLE,
        PAID,
        POURING,
        SCRAPPED
    }

    public interface Input {}

    public record Coin(int value) implements Input {}

    public enum Button implements Input {
        POUR,
        POURED,
        REFUND,
        SCRAP
    }

    public static final Guard<Integer, Object> AFFORDABLE = Guard.onFacts("enough credit", credit -> credit >= 3);

    private Vending() {}

    public static Machine<State, Integer, Input, String> machine() {
        Guard<Integer, Coin> fits = Guard.of("coin fits", (credit, coin) -> credit + coin.value() <= 5);
        return builder()
                .finalStates(State.SCRAPPED)
                .row("pay")
                .from(State.IDLE, State.PAID)
                .on(Coin.class)
                .when(fits)
                .to(State.PAID)
                .update((credit, coin) -> credit + coin.value())
                .row("pour")
                .from(State.PAID)
                .on(Button.class)
                .when(is(Button.POUR), AFFORDABLE)
                .to(State.POURING)
                .update((credit, button) -> credit - 3)
                .emit(say("cup"), say("drink"))
                .row("poured")
                .from(State.POURING)
                .on(Button.class)
                .when(is(Button.POURED))
                .to(State.PAID)
                .row("refund")
                .from(State.PAID)
                .on(Button.class)
                .when(is(Button.REFUND))
                .to(State.IDLE)
                .update((credit, button) -> 0)
                .emit(say("coins"))
                .row("scrap")
                .from(State.IDLE)
                .on(Button.class)
                .when(is(Button.SCRAP))
                .to(State.SCRAPPED)
                .row("return coin")
                .from(State.POURING, State.SCRAPPED)
                .on(Coin.class)
                .stay()
                .emit(say("coins"))
                .build();
    }

    public static MachineBuilder<State, Integer, Input, String> builder() {
        return Machine.builder("vending", State.IDLE);
    }

    public static List<Input> inputs() {
        return List.of(new Coin(1), new Coin(2), Button.POUR, Button.POURED, Button.REFUND, Button.SCRAP);
    }

    public static Guard<Integer, Button> is(Button button) {
        return Guard.of("button is " + button, (credit, pressed) -> pressed == button);
    }

    public static Emit<Integer, Input, String> say(String effect) {
        return Emit.of(effect, (credit, input) -> effect);
    }
}
