package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Group;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.MachineBuilder;
import dev.sluice.fsm.Waits;
import org.junit.jupiter.api.Test;

class OverviewTest {
    enum State {
        IDLE,
        ASKING,
        LOADING
    }

    @Test
    void aGroupThatOnlyOwnsARequestChangesNothingInAnOverview() {
        Machine<State, Waits, Object, String> owning = loader().waitsIn(waits -> waits, (old, waits) -> waits)
                .owner(Group.of("busy", State.ASKING, State.LOADING), Player.LOAD)
                .row("load")
                .from(State.IDLE)
                .on("load")
                .to(State.ASKING)
                .ask(Player.LOAD)
                .row("loaded")
                .from(State.ASKING, State.LOADING)
                .onReply(Player.LOAD)
                .to(State.IDLE)
                .build();
        Machine<State, Waits, Object, String> plain = loader().row("load")
                .from(State.IDLE)
                .on("load")
                .to(State.ASKING)
                .row("loaded")
                .from(State.ASKING, State.LOADING)
                .on("loaded")
                .to(State.IDLE)
                .build();

        assertThat(Diagram.overview(owning).nodes())
                .isEqualTo(Diagram.overview(plain).nodes());
        assertThat(Diagram.overview(owning).edges())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("label")
                .isEqualTo(Diagram.overview(plain).edges());
        assertThat(Diagram.detail(owning).toMermaid()).contains("owns request load");
    }

    private static MachineBuilder<State, Waits, Object, String> loader() {
        MachineBuilder<State, Waits, Object, String> builder = Machine.builder("loader", State.IDLE);
        builder.row("begun").from(State.ASKING).on("begun").to(State.LOADING);
        builder.row("give up").from(State.values()).on("stop").to(State.IDLE);
        return builder;
    }
}
