package com.example.release;

import static com.example.release.Release.State.APPROVED;
import static com.example.release.Release.State.DRAFT;
import static com.example.release.Release.State.LIVE;
import static com.example.release.Release.State.SHIPPING;

import dev.sluice.fsm.Emit;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;

/** A release that ships only once its current revision is approved. */
public final class Release {
    public enum State { DRAFT, APPROVED, SHIPPING, LIVE }

    public record Facts(int revision, int approved) {
        public static final Facts INITIAL = new Facts(1, 0);
    }

    public sealed interface Event {}
    public record Edit() implements Event {}
    public record Approve(int revision) implements Event {}
    public record Ship() implements Event {}
    public record Deployed(boolean healthy) implements Event {}

    public record Deploy(int revision) {}

    static final Guard<Facts, Approve> CURRENT =
            Guard.of("revision is current", (facts, approve) -> approve.revision() == facts.revision());
    static final Guard<Facts, Deployed> HEALTHY = Guard.of("healthy", (facts, deployed) -> deployed.healthy());
    static final Emit<Facts, Event, Deploy> DEPLOY = Emit.of("deploy", (facts, event) -> new Deploy(facts.revision()));

    public static final Machine<State, Facts, Event, Deploy> MACHINE =
            Machine.<State, Facts, Event, Deploy>builder("release", DRAFT)
                    .finalStates(LIVE)
                    .row("edit").from(DRAFT, APPROVED).on(Edit.class).to(DRAFT)
                            .update((facts, edit) -> new Facts(facts.revision() + 1, facts.approved()))
                    .row("approve").from(DRAFT).on(Approve.class).when(CURRENT).to(APPROVED)
                            .update((facts, approve) -> new Facts(facts.revision(), approve.revision()))
                    .row("ship").from(APPROVED).on(Ship.class).to(SHIPPING).emit(DEPLOY)
                    .row("go live").from(SHIPPING).on(Deployed.class).when(HEALTHY).to(LIVE)
                    .row("roll back").from(SHIPPING).on(Deployed.class).to(DRAFT)
                    .build();

    private Release() {}
}
