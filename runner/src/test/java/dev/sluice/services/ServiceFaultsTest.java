package dev.sluice.services;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Simulator;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceFaultsTest extends OnServices {
    private static final Duration HOUR = Duration.ofHours(1);

    @ParameterizedTest
    @ValueSource(strings = {"Linear", "GitHub"})
    void anHoursOutageLosesNothingAndFailsNoTicket(String name) {
        Simulator service = name.equals("Linear") ? linear : github;
        rig.agent.always(DEVELOP, work -> {
            service.faults().outage(HOUR);
            rig.agent.always(DEVELOP, Puppet.develops());
            return Puppet.develops().run(work);
        });
        String first = add("Todo");
        rig.settle();
        String second = add("Todo");

        pass(HOUR.minus(POLL));
        assertThat(github.pulls().all()).isEmpty();
        rig.restart(desk::connect);
        pass(Duration.ofMinutes(5));

        for (String key : List.of(first, second)) {
            assertThat(rig.state(key)).isEqualTo("pr_open");
            assertThat(linear.column(key)).isEqualTo("In Review");
            assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, REVIEW);
        }
        assertThat(github.pulls().all()).hasSize(2);
        assertThat(slack.messages()).singleElement().asString().contains(name);
    }

    @Test
    void anAlertOutlastsAnHoursOutageOfSlack() {
        slack.faults().outage(HOUR);
        rig.agent.always(DEVELOP, work -> Answer.failed(Failure.AGENT_ERROR, "It broke"));
        String key = add("Todo");

        pass(HOUR.plusMinutes(5));

        assertThat(slack.messages()).filteredOn(text -> text.contains(key)).hasSize(1);
    }

    @Test
    void aBadLinearTokenGivesOneMessageAndAProbeEveryFiveMinutes() {
        String key = add("Todo");
        linear.setTokensValid(false);

        pass(Duration.ofMinutes(20));

        assertThat(linear.requestCount()).isEqualTo(4);
        assertThat(slack.messages())
                .singleElement()
                .asString()
                .contains("board.token")
                .doesNotContain(LinearSimulator.TOKEN);

        linear.setTokensValid(true);
        pass(Duration.ofMinutes(5));
        assertThat(rig.state(key)).isEqualTo("pr_open");
    }

    @Test
    void aBadGitHubTokenGivesOneMessageAndFailsNoTicket() {
        String key = add("Todo");
        github.tokenRevoked(true);

        pass(Duration.ofMinutes(20));

        assertThat(github.requestCount()).isEqualTo(4);
        assertThat(slack.messages())
                .singleElement()
                .asString()
                .contains("token")
                .doesNotContain(GitHubSimulator.TOKEN);

        github.tokenRevoked(false);
        pass(Duration.ofMinutes(5));
        assertThat(rig.state(key)).isEqualTo("pr_open");
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP, REVIEW);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twentyWritesShareOneRateLimitWaitAndAreEachMadeOnce(boolean with429) {
        if (with429) {
            linear.limitWith429();
        }
        List<String> keys =
                linear.importIssues(20, "Todo").stream().map(linear::key).toList();
        rig.sluice().pause();
        rig.settle();
        linear.faults().rateLimit(Duration.ofMinutes(1));

        List<Request> refused = linear.requestsDuring(() -> {
            keys.forEach(key -> rig.sluice().stopTicket(Rig.PROJECT, key));
            rig.restart(desk::connect);
            pass(POLL);
        });
        pass(Duration.ofMinutes(1));

        assertThat(refused).hasSize(1);
        assertThat(keys)
                .allSatisfy(key -> assertThat(linear.writtenColumns(key)).containsExactly("Backlog"));
        assertThat(slack.messages()).isEmpty();
    }

    @Test
    void writesWhoseRepliesAreLostAreNotDoubled() {
        linear.faults().loseNextReply(Request.graphQl("issueUpdate"));
        linear.faults().loseNextReply(Request.graphQl("attachmentCreate"));
        github.faults().loseNextReply(Request::isWrite);
        String opened = add("Todo");
        pass(Duration.ofMinutes(3));
        linear.faults().loseNextReply(Request.graphQl("commentCreate"));
        rig.agent.always(DEVELOP, work -> Answer.failed(Failure.AGENT_ERROR, "It broke"));
        String failed = add("Todo");
        pass(Duration.ofMinutes(1));

        assertThat(linear.faults().unspent() + github.faults().unspent()).isZero();
        assertThat(rig.agent.stages(opened)).containsExactly(DEVELOP, REVIEW);
        assertThat(github.pulls().all()).hasSize(1);
        assertThat(linear.column(opened)).isEqualTo("In Review");
        assertThat(linear.attachments(opened)).hasSize(1);
        assertThat(linear.comments(failed)).hasSize(1);
    }
}
