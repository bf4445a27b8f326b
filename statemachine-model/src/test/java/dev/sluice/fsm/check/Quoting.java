package dev.sluice.fsm.check;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.util.List;

/** A shop that asks for the price of the chosen item, for the tests of the checker and of walks. */
public final class Quoting {
    public enum State {
        BROWSING,
        ASKING,
        QUOTED
    }

    public interface Input {}

    public record Choose(int item) implements Input {}

    public record Price(long number, int item) implements Input {}

    /** {@code priced} is the item whose price the shop holds. */
    public record Facts(int item, int priced, Waits waits) {
        public static final Facts INITIAL = new Facts(0, 0, Waits.NONE);

        public Facts withWaits(Waits other) {
            return new Facts(item, priced, other);
        }
    }

    public static final Request<Facts, Price, String> PRICE = price().answeredBy(Price.class, Price::number);
    public static final Request<Facts, Price, String> ANY_PRICE = price().answeredByAny(Price.class);
    public static final List<Input> CHOICES = List.of(new Choose(1), new Choose(2));

    private Quoting() {}

    public static List<Price> prices(Facts facts, long number) {
        return List.of(new Price(number, facts.item()));
    }

    public static boolean quotesTheChoice(State state, Facts facts) {
        return state != State.QUOTED || facts.priced() == facts.item();
    }

    public static MachineBuilder<State, Facts, Input, String> builder() {
        return Machine.<State, Facts, Input, String>builder("shop", State.BROWSING)
                .waitsIn(Facts::waits, Facts::withWaits);
    }

    /** It waits for the price for ever. */
    public static MachineBuilder<State, Facts, Input, String>.Then<Price> patient(
            Request<Facts, Price, String> request) {
        return builder()
                .finalStates(State.QUOTED)
                .onEntry(State.ASKING)
                .ask(request)
                .row("choose")
                .from(State.BROWSING)
                .on(Choose.class)
                .to(State.ASKING)
                .update((facts, choose) -> new Facts(choose.item(), 0, facts.waits()))
                .row("quote")
                .from(State.ASKING)
                .onReply(request)
                .to(State.QUOTED)
                .update((facts, price) -> new Facts(facts.item(), price.item(), facts.waits()));
    }

    /** It greets at the start, and gives up on a price after a minute. */
    public static Machine<State, Facts, Input, String> machine(Request<Facts, Price, String> request) {
        return patient(request)
                .onEntry(State.BROWSING)
                .emit(Emit.of("welcome"))
                .row("give up")
                .from(State.ASKING)
                .after(Duration.ofMinutes(1))
                .to(State.BROWSING)
                .build();
    }

    private static Request.Builder<Facts, String> price() {
        return Request.of("price", (facts, number) -> "ask #" + number);
    }
}
