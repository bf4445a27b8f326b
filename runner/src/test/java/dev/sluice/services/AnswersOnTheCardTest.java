package dev.sluice.services;

import static dev.sluice.port.Stage.DEVELOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Verify;
import dev.sluice.runner.WorkflowType;
import dev.sluice.services.Team.On;
import dev.sluice.services.Team.Who;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.linear.Person;
import dev.sluice.testing.Puppet;
import dev.sluice.workflow.Phase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A teammate works with Sluice from the board alone. */
class AnswersOnTheCardTest extends OnEachBoard {
    private static final String QUESTION =
            "Which database?\n\n" + "- One more thing to weigh.\n".repeat(80) + "That is all.";

    private String asked() {
        rig.agent.always(
                DEVELOP,
                call -> Answer.builder()
                        .verdict(Verdict.NEEDS_HUMAN)
                        .text(QUESTION)
                        .build());
        return heldUp(team.queue("Add a basket"));
    }

    private String heldUp(String key) {
        team.poll();
        team.pollUntil(() -> rig.status(key).phase() == Phase.FAILED);
        return key;
    }

    private int develops(String key) {
        return Collections.frequency(rig.agent.stages(key), DEVELOP);
    }

    private void commentOnPr(String key, Who who, String text) {
        team.poll();
        rig.clock.advance(Duration.ofSeconds(1));
        team.github().pulls().comment(rig.pr(key).number(), Team.login(who), text);
        team.poll();
    }

    private List<String> prComments() {
        return team.github().pulls().all().get(0).comments();
    }

    @ParameterizedTest
    @MethodSource("boardsAndWorkflows")
    void anAgentAsksAPersonAnswersOnceAndTheTicketFinishes(On board, WorkflowType workflow) {
        start(board, workflow);
        String key = asked();
        assertThat(team.commentsWith(key, "Which database?"))
                .singleElement()
                .asString()
                .contains("That is all.", "`/sluice reply TEXT`");

        team.comment(key, Who.STRANGER, "/sluice reply Use a spreadsheet.");
        team.comment(key, Who.BOT, "/sluice reply Use a bot.");
        String chatter = team.comment(key, Who.MEMBER, "I'll ask around.");
        team.poll();
        team.edit(chatter, "/sluice reply I asked around.");
        team.comment(key, Who.MEMBER, "Nobody knows yet.");
        team.poll();
        assertThat(develops(key)).isEqualTo(1);
        assertThat(team.commentsWith(key, "Sluice took")).isEmpty();
        assertThat(team.commentsWith(key, "didn't take")).isEmpty();

        // The agent asks again, so that an answer which counted twice would have a question to answer.
        String answer = team.comment(key, Who.OPERATOR, "/sluice reply Use Postgres.");
        team.deliverTwice();
        team.pollUntil(() -> team.commentsWith(key, "Which database?").size() == 2);
        team.edit(answer, "/sluice reply Use Postgres 16.");
        team.comment(key, Who.MEMBER, "It asks again.");
        team.deliverTwice();
        rig.restart();
        team.poll();
        assertThat(develops(key)).isEqualTo(2);

        rig.agent.always(DEVELOP, Puppet.develops());
        team.comment(key, Who.MEMBER, "/sluice reply The newest version.");
        team.finish(key);

        assertThat(develops(key)).isEqualTo(3);
        assertThat(rig.agent.lastPrompt(key, DEVELOP))
                .contains("Use Postgres.", "The newest version.", "Nobody knows yet.")
                .doesNotContain("spreadsheet", "Use a bot", "Sluice took", "To answer, comment");
        assertThat(team.commentsWith(key, "Sluice took `/sluice reply`")).hasSize(2);
        assertThat(rig.repo.files("main")).anyMatch(file -> file.endsWith(key.replace("#", "") + ".txt"));
    }

    @ParameterizedTest
    @EnumSource
    void aPlainReplyInTheQuestionsThreadAnswersItAndAnIdlePollStaysOneRequest(WorkflowType workflow) {
        start(On.LINEAR, workflow);
        LinearSimulator linear = ((Team.Linear) team).linear;
        String key = asked();
        team.poll();
        assertThat(linear.requestsDuring(rig::tick)).hasSize(1);
        int last = linear.comments(key).size() - 1;
        assertThat(linear.comments(key).get(last)).contains("Any reply in this thread");
        String question = linear.commentIds(key).get(last);
        rig.agent.always(DEVELOP, Puppet.develops());

        linear.replyTo(key, question, Person.GUEST, "A spreadsheet.");
        team.poll();
        assertThat(develops(key)).isEqualTo(1);
        linear.faults().loseNextReply(Request.graphQl("commentCreate"));
        linear.replyTo(key, question, Person.MEMBER, "Postgres.");
        linear.replyTo(key, question, Person.OPERATOR, "I agree.");
        team.finish(key);

        assertThat(develops(key)).isEqualTo(2);
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("Postgres.", "I agree.");
        assertThat(team.commentsWith(key, "`/sluice reply` from")).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("boardsAndWorkflows")
    void onlyAnOperatorsApprovalLetsAProtectedPathThroughAndItCostsNoRun(On board, WorkflowType workflow) {
        start(board, workflow);
        rig.agent.always(DEVELOP, Puppet.writes(".github/workflows/ci.yml", "on: push\n"));
        String key = heldUp(team.queue("Add CI"));

        team.comment(key, Who.MEMBER, "I approve");
        if (board != On.LOCAL) {
            team.comment(key, Who.MEMBER, "/sluice approve");
        }
        team.poll();
        assertThat(rig.status(key).phase()).isEqualTo(Phase.FAILED);
        assertThat(team.commentsWith(key, "`operators`")).hasSize(board == On.LOCAL ? 0 : 1);

        team.comment(key, Who.OPERATOR, "/sluice approve");
        team.finish(key);

        assertThat(develops(key)).isEqualTo(1);
        assertThat(rig.repo.files("main")).contains(".github/workflows/ci.yml");
        assertThat(team.commentsWith(key, "It holds for commit")).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("boardsAndWorkflows")
    void aCommentStopsARunningJob(On board, WorkflowType workflow) {
        start(board, workflow);
        rig.agent.waitAt(DEVELOP);
        String key = team.queue("Add a basket");
        team.pollUntil(() -> rig.agent.waitingAt(key).isPresent());

        team.comment(key, Who.STRANGER, "/sluice stop");
        team.poll();
        assertThat(rig.sluice().runningJobs()).hasSize(1);
        team.comment(key, Who.MEMBER, "/sluice stop");
        team.poll();

        assertThat(rig.sluice().runningJobs()).isEmpty();
        assertThat(rig.status(key).waitsForPerson()).isTrue();
        assertThat(team.commentsWith(key, "Sluice took `/sluice stop`")).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aCommentOnThePullRequestRevisesItAndApprovesTheReworkThatIsHeld(WorkflowType workflow) {
        start(On.LINEAR, workflow);
        team.github().settings().requireApproval();
        String key = team.queue("Add a basket");
        team.poll();
        team.pollUntil(() -> rig.status(key).waitsForPerson());
        rig.agent.always(DEVELOP, Puppet.writes(".github/workflows/ci.yml", "on: push\n"));

        commentOnPr(key, Who.STRANGER, "/sluice revise Add a miner.");
        assertThat(develops(key)).isEqualTo(1);
        team.github().pulls().comment(rig.pr(key).number(), Team.login(Who.MEMBER), "/sluice revise Add CI.");
        team.github().pulls().comment(rig.pr(key).number(), Team.login(Who.OPERATOR), "/sluice approve");
        heldUp(key);
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("Add CI.").doesNotContain("miner");

        commentOnPr(key, Who.OPERATOR, "/sluice approve");
        team.pollUntil(() -> team.github().git().files(rig.status(key).branch()).contains(".github/workflows/ci.yml"));

        assertThat(develops(key)).isEqualTo(2);
        assertThat(prComments())
                .filteredOn(text -> text.contains("` from `"))
                .satisfiesExactly(
                        text -> assertThat(text).contains("Sluice took `/sluice revise`"),
                        text -> assertThat(text).contains("didn't take `/sluice approve`"),
                        text -> assertThat(text).contains("Sluice took `/sluice approve`"));
    }

    @Test
    void aCommentOnTheMergedPullRequestRetriesAFailedDeployWatch() {
        start(On.GITHUB, WorkflowType.LIFECYCLE);
        rig.restart(project -> project.verify(Verify.of(Verify.Type.AGENT, "true")));
        rig.agent.always(Stage.WATCH, Puppet.says(Verdict.FAILED));
        String key = heldUp(team.queue("Add a basket"));
        assertThat(team.commentsWith(key, "`/sluice retry`")).hasSize(1);
        rig.agent.always(Stage.WATCH, Puppet.says(Verdict.HEALTHY));

        commentOnPr(key, Who.MEMBER, "/sluice retry");
        team.finish(key);

        assertThat(develops(key)).isEqualTo(1);
        assertThat(prComments()).anyMatch(text -> text.contains("Sluice took `/sluice retry`"));
    }

    @ParameterizedTest
    @MethodSource("boardsAndWorkflows")
    void aStopFromBeforeTheFirstPollCostsNoJobAndCountsOnce(On board, WorkflowType workflow) {
        start(board, workflow);
        String key = team.queue("Add a basket");
        team.comment(key, Who.MEMBER, "/sluice stop");

        team.pollUntil(
                () -> !team.commentsWith(key, "Sluice took `/sluice stop`").isEmpty());
        team.poll();
        assertThat(rig.agent.calls()).isEmpty();

        rig.desk.drag(key, workflow == WorkflowType.PIPELINE ? "Todo" : "Ready");
        team.finish(key);
    }

    @Test
    void anOrderThatWaitedThroughAnUpgradeIsObeyedAndOneThatWasAcknowledgedIsNot() throws SQLException {
        start(On.LOCAL, WorkflowType.PIPELINE);
        String key = asked();
        team.comment(key, Who.MEMBER, "/sluice reply Postgres.");
        team.poll();
        team.comment(key, Who.MEMBER, "/sluice reply Version 16.");
        rig.restart();
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + rig.state.resolve("sluice.db"));
                Statement statement = database.createStatement()) {
            statement.execute("UPDATE ticket SET comments_read = NULL");
        }

        team.poll();

        assertThat(develops(key)).isEqualTo(3);
        assertThat(team.commentsWith(key, "`/sluice reply` from"))
                .hasSize(2)
                .allMatch(text -> text.contains("Sluice took"));
    }

    @Test
    void aPublicCardDoesNotNameACanceledBlockerThatIsPrivate() {
        start(On.GITHUB, WorkflowType.PIPELINE);
        team.github().settings().makePublic();
        String key = team.queue("Add a basket");
        long blocker = team.github().project().fileIn("acme/acquisition", "Sign", "");
        team.github().project().block(1, blocker);
        team.github().project().close(blocker, "NOT_PLANNED");

        team.poll();

        assertThat(team.commentsWith(key, "was canceled"))
                .singleElement()
                .asString()
                .doesNotContain("acquisition");
    }

    @Test
    void aPublicCardShowsTheWholeQuestion() {
        start(On.GITHUB, WorkflowType.PIPELINE);
        team.github().settings().makePublic();

        assertThat(team.commentsWith(asked(), "That is all.")).hasSize(1);
    }

    @Test
    void anAnswerAcceptsNoEditByAStranger() {
        start(On.GITHUB, WorkflowType.PIPELINE);
        String key = asked();
        team.poll();

        team.github().project().editBody(1, Team.login(Who.STRANGER), "Add a miner.");
        team.comment(key, Who.MEMBER, "/sluice reply Postgres.");
        team.poll();
        team.poll();

        assertThat(develops(key)).isEqualTo(1);
        assertThat(team.commentsWith(key, "No agent has seen the edit")).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aCardThatIsDraggedBackToTodoIsPutBackWithOneComment(On board) {
        start(board, WorkflowType.PIPELINE);
        String key = team.queue("Add a basket");
        team.poll();

        for (int drag = 0; drag < 2; drag++) {
            team.poll();
            rig.desk.drag(key, "Todo");
            team.poll();
            assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        }

        assertThat(team.commentsWith(key, "`/sluice revise TEXT`")).hasSize(1);
        team.comment(key, Who.MEMBER, "/sluice revise Make it blue.");
        team.poll();
        assertThat(rig.agent.lastPrompt(key, DEVELOP)).contains("Make it blue.");
    }
}
