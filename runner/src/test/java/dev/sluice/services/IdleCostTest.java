package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.simulators.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleCostTest extends OnServices {
    @ParameterizedTest
    @ValueSource(ints = {100, 10_000})
    void anIdlePollCostsOneLinearRequestAndNoneToGitHub(int tickets) {
        linear.importIssues(tickets, "Backlog");
        rig.settle();
        assertThat(rig.sluice().status()).hasSize(tickets);

        assertThat(linear.requestsDuring(() -> pass(POLL.multipliedBy(5)))).hasSize(5);
        assertThat(github.requestCount()).isZero();
    }

    @Test
    void openPullRequestsShareOneGitHubRequest() {
        linear.importIssues(3, "Todo");
        rig.settle();
        assertThat(github.pulls().all()).hasSize(3);
        pass(POLL);
        int toLinear = linear.requestCount();

        assertThat(github.requestsDuring(() -> pass(POLL))).hasSize(1);
        assertThat(linear.requestCount() - toLinear).isEqualTo(1);
    }

    @Test
    void aSweepInANewProcessListsNothingAgain() {
        linear.importIssues(600, "Backlog");
        rig.settle();
        rig.restart(desk::connect);

        assertThat(linear.requestsDuring(() -> pass(POLL)))
                .filteredOn(Request.graphQl("issues("))
                .hasSize(1);
    }
}
