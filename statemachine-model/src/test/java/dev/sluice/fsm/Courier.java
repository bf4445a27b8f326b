package dev.sluice.fsm;

import static dev.sluice.fsm.Courier.State.ARRIVED;
import static dev.sluice.fsm.Courier.State.DRIVING;
import static dev.sluice.fsm.Courier.State.HOME;
import static dev.sluice.fsm.Courier.State.LOADING;
import static dev.sluice.fsm.Courier.State.OUT;
import static dev.sluice.fsm.Courier.State.SORTING;

import java.time.Duration;
import java.time.Instant;

/** A small machine with nesting, entries, an eventless row, a request and two timers. */
public final class Courier {
    public enum State {
        HOME,
        SORTING,
        OUT,
        LOADING,
        DRIVING,
        ARRIVED
    }

    public record Facts(Waits waits) {
        public static final Facts NONE = new Facts(Waits.NONE);
    }

    public record Routed(long number) {}

    public static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    public static final Request<Facts, Routed, String> ROUTE = Request.<Facts, String>of(
                    "route", (facts, number) -> "route #" + number)
            .cancelledBy((facts, number) -> "drop #" + number)
            .answeredBy(Routed.class, Routed::number);

    // spotless:off
    public static final Machine<State, Facts, Object, String> MACHINE = Machine.<State, Facts, Object, String>builder("courier", HOME)
            .nest(OUT, LOADING, DRIVING)
            .waitsIn(Facts::waits, (facts, waits) -> new Facts(waits))
            .onEntry(HOME).emit(Emit.of("rest"))
            .onEntry(LOADING).ask(ROUTE)
            .row("go").from(HOME, ARRIVED).on("go").to(SORTING).emit(Emit.of("sort"))
            .row("sorted").from(SORTING).eventless().to(OUT)
            .row("routed").from(LOADING).onReply(ROUTE).to(DRIVING)
            .row("ask again").from(LOADING).after(Duration.ofMinutes(1)).to(LOADING)
            .row("arrive").from(DRIVING).on("arrive").to(ARRIVED)
            .row("give up").from(OUT).after(Duration.ofHours(1)).to(HOME)
            .build();
    // spotless:on

    private Courier() {}
}
