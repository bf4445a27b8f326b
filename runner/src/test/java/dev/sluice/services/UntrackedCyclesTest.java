package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.WorkflowType;
import dev.sluice.services.Team.On;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cycle through a card that is no ticket ends as one among tickets does. */
class UntrackedCyclesTest extends OnEachBoard {
    @ParameterizedTest
    @EnumSource
    void aSubIssueThatItsParentBlocksComesSecondAndACycleOfBlockersFails(On board) {
        start(board, WorkflowType.LIFECYCLE);
        String parent = team.queue("The parent");
        String child = rig.desk.add("For people, afterwards", "Planning");
        team.setParent(child, parent);
        rig.desk.block(child, parent);
        String stuck = team.queue("Stuck");
        String between = rig.desk.add("Between", "Planning");
        rig.desk.block(stuck, between);
        rig.desk.block(between, stuck);
        String patient = team.queue("Only waits on the cycle");
        rig.desk.block(patient, between);
        rig.agent.waitAt(Stage.PLAN);

        team.poll();

        assertThat(rig.agent.waitingAt(parent)).isPresent();
        assertThat(rig.desk.column(stuck)).isEqualTo("Needs Human");
        assertThat(rig.status(patient).waitingFor())
                .contains("blocker " + between + ", but Sluice doesn't work on " + between);
        assertThat(rig.alerts).singleElement().asString().contains(stuck + ", " + between);
    }
}
