package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.store.CommentsRead;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.services.Team.On;
import dev.sluice.services.Team.Who;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.LinearSimulator;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Orders that Sluice reads long after they were written. */
class LateOrdersTest extends OnEachBoard {
    @ParameterizedTest
    @CsvSource({"LINEAR, PIPELINE", "GITHUB, PIPELINE", "LINEAR, LIFECYCLE"})
    void anOrderFromWhileTheCardWasAwayIsRefusedAndOneSinceItsReturnIsObeyed(On board, WorkflowType workflow) {
        start(board, workflow);
        String key = team.queue("Add a basket");
        rig.desk.block(key, rig.desk.add("A person's", workflow == WorkflowType.PIPELINE ? "Backlog" : "Planning"));
        team.poll();
        setPresent(key, false);
        team.poll();
        team.comment(key, Who.MEMBER, "/sluice stop");
        team.poll();
        assertThat(team.commentsWith(key, "Sluice")).isEmpty();

        setPresent(key, true);
        rig.restart();
        team.poll();

        assertThat(team.commentsWith(key, "Sluice didn't take `/sluice stop`"))
                .singleElement()
                .asString()
                .contains("stale");
        assertThat(team.commentsWith(key, "Sluice took")).isEmpty();

        setPresent(key, false);
        team.poll();
        setPresent(key, true);
        team.comment(key, Who.MEMBER, "/sluice stop");
        team.poll();

        assertThat(team.commentsWith(key, "Sluice took `/sluice stop`")).hasSize(1);
    }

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

    @Test
    void whatWasStoredWithoutTheCardsReturnStillOpens() {
        start(On.LOCAL, WorkflowType.PIPELINE);

        assertThat(Json.read("{\"latest\":null,\"latestOnPr\":null,\"heard\":[]}", CommentsRead.class))
                .isEqualTo(CommentsRead.NONE);
    }

    private void setPresent(String key, boolean present) {
        if (team instanceof Team.Linear on) {
            BiConsumer<String, String> change = present ? on.linear::label : on.linear::unlabel;
            change.accept(key, LinearSimulator.LABEL);
        } else if (present) {
            team.github().project().reopen(1);
        } else {
            team.github().project().close(1, "NOT_PLANNED");
        }
    }
}
