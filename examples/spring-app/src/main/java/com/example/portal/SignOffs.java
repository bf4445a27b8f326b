package com.example.portal;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.spring.SpringMachine;
import java.util.List;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** A machine of the application's own, run under Spring and stored in its database: a ticket needs two signatures. */
@Service
public class SignOffs {
    public enum State { OPEN, SIGNED }

    public record Sign(String ticket) {}

    public record SignedOff(String ticket) {}

    private record Stored(String state, int signatures) {}

    private static final Machine<State, Integer, Sign, SignedOff> MACHINE =
            Machine.<State, Integer, Sign, SignedOff>builder("sign-off", State.OPEN)
                    .finalStates(State.SIGNED)
                    .row("second signature").from(State.OPEN).on(Sign.class)
                            .when(Guard.onFacts("signed once", count -> count == 1))
                            .to(State.SIGNED).update((count, sign) -> 2)
                            .emit(Emit.of("announce", (count, sign) -> new SignedOff(sign.ticket())))
                    .row("first signature").from(State.OPEN).on(Sign.class).stay().update((count, sign) -> 1)
                    .build();

    private final JdbcTemplate jdbc;
    private final ApplicationEventPublisher events;

    SignOffs(JdbcTemplate jdbc, ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    @Transactional
    public Decision<State, Integer, SignedOff> sign(String ticket) {
        Stored stored = load(ticket);
        try (var machine = SpringMachine.restore(MACHINE, stored.state(), stored.signatures())) {
            var decision = machine.onEffect(events::publishEvent).send(new Sign(ticket));
            jdbc.update("MERGE INTO sign_off VALUES (?, ?, ?)", ticket, machine.state().name(), machine.facts());
            return decision;
        }
    }

    private Stored load(String ticket) {
        List<Stored> rows = jdbc.query(
                "SELECT state, signatures FROM sign_off WHERE ticket = ? FOR UPDATE",
                (row, index) -> new Stored(row.getString(1), row.getInt(2)),
                ticket);
        return rows.isEmpty() ? new Stored(State.OPEN.name(), 0) : rows.get(0);
    }
}
