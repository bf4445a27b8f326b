package com.example.rollout;

import static com.example.rollout.Rollout.Notice.*;
import static com.example.rollout.Rollout.Order.*;
import static com.example.rollout.Rollout.State.*;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Group;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Waits;
import java.time.Duration;

/** A build goes to one canary, soaks there, then goes to the fleet. Merges are frozen meanwhile. */
public final class Rollout {
    public enum State { READY, ROLLING, CANARY, SOAKING, FLEET, FAILED, LIVE }

    public record Facts(int failures, Waits waits) {
        public static final Facts INITIAL = new Facts(0, Waits.NONE);

        Facts withFailures(int failures) { return new Facts(failures, waits); }
        Facts withWaits(Waits waits) { return new Facts(failures, waits); }
    }

    public sealed interface Event {}
    public enum Order implements Event { SHIP, ABORT }
    public record Deployed(long request, boolean healthy) implements Event {}

    public sealed interface Effect {}
    public enum Notice implements Effect { FREEZE, THAW, PAGE }
    public record Deploy(long request, String target) implements Effect {}
    public record Cancel(long request) implements Effect {}

    static Request<Facts, Deployed, Effect> deploy(String target) {
        return Request.<Facts, Effect>of("deploy to " + target, (facts, number) -> new Deploy(number, target))
                .cancelledBy((facts, number) -> new Cancel(number))
                .answeredBy(Deployed.class, Deployed::request);
    }

    public static final Request<Facts, Deployed, Effect> TO_CANARY = deploy("canary");
    public static final Request<Facts, Deployed, Effect> TO_FLEET = deploy("fleet");
    static final Guard<Facts, Deployed> HEALTHY = Guard.of("healthy", (facts, deployed) -> deployed.healthy());
    static final Group<State> UNDER_WAY = Group.of("under way", ROLLING, FAILED);

    public static final Machine<State, Facts, Event, Effect> MACHINE =
            Machine.<State, Facts, Event, Effect>builder("rollout", READY)
                    .nest(ROLLING, CANARY, SOAKING, FLEET)
                    .finalStates(LIVE)
                    .waitsIn(Facts::waits, Facts::withWaits)
                    .onEntry(ROLLING).emit(Emit.of(FREEZE))
                    .onExit(ROLLING).emit(Emit.of(THAW))
                    .onEntry(CANARY).ask(TO_CANARY)
                    .onEntry(FLEET).ask(TO_FLEET)
                    .row("ship").from(READY).on(SHIP).to(ROLLING)
                    .row("canary is well").from(CANARY).onReply(TO_CANARY).when(HEALTHY).to(SOAKING)
                    .row("canary is sick").from(CANARY).onReply(TO_CANARY).to(FAILED)
                    .row("soaked").from(SOAKING).after(Duration.ofMinutes(10)).to(FLEET)
                    .row("go live").from(FLEET).onReply(TO_FLEET).when(HEALTHY).to(LIVE)
                    .row("fleet is sick").from(FLEET).onReply(TO_FLEET).to(FAILED)
                    .row("time out").from(ROLLING).after(Duration.ofHours(1)).to(FAILED)
                    .row("abort").from(UNDER_WAY).on(ABORT).to(READY)
                    .part(Retries.of(FAILED, ROLLING, READY, PAGE), Facts::failures, Facts::withFailures)
                    .build();

    private Rollout() {}
}
