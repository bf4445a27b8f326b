package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.WorkflowType;
import dev.sluice.services.Team.On;
import dev.sluice.services.Team.Who;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.LinearSimulator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Orders that Sluice reads long after they were written. */
class LateOrdersTest extends OnEachBoard {
    @ParameterizedTest
    @CsvSource({"query Whole, 503, 8", "query Discussion, 400, 20"})
    void aStopCostsNoJobHoweverOftenReadsFailFirst(String read, int status, int times) {
        start(On.LINEAR, WorkflowType.PIPELINE);
        LinearSimulator linear = ((Team.Linear) team).linear;
        String key = team.queue("Add a basket");
        team.comment(key, Who.MEMBER, "/sluice stop");
        IntStream.range(0, times).forEach(time -> linear.faults().failNext(Request.graphQl(read), status));

        team.poll();
        team.pollUntil(
                () -> rig.state(key).equals("paused") || !rig.agent.calls().isEmpty());

        assertThat(rig.agent.calls()).isEmpty();
    }
}
