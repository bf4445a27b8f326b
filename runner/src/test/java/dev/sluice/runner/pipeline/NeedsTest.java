package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.port.Answer;
import dev.sluice.port.Blocker;
import dev.sluice.port.Failure;
import dev.sluice.port.Progress;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Advice;
import dev.sluice.runner.MovePreview;
import dev.sluice.runner.MovePreview.Outcome;
import dev.sluice.runner.Project;
import dev.sluice.runner.Sandbox;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Trouble;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Budget;
import dev.sluice.workflow.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the engine reports of who is needed, of what holds work up, and of what a person's act would do. */
class NeedsTest extends PipelineCase {
    @Test
    void aLongQuestionIsGivenWholeAndItsDependentNeedsAPersonToo() {
        String key = Tickets.running(rig);
        String dependent = board.add("Use the basket", "Todo");
        board.block(dependent, key);
        board.edit(dependent, card -> card.priority(2));
        rig.settle();
        assertThat(rig.sluice().status()).noneMatch(TicketStatus::needsPerson);
        assertThat(rig.status(dependent).priority()).hasValue(2);

        String question = ("I tried " + "this and that, ".repeat(20) + "in vain.\n").repeat(25) + "\nWhich currency?";
        rig.answer(
                key,
                DEVELOP,
                call -> Answer.builder()
                        .verdict(Verdict.NEEDS_HUMAN)
                        .text(question)
                        .build());

        assertThat(rig.status(key).message().orElseThrow()).endsWith(question);
        assertThat(rig.sluice().status()).allMatch(TicketStatus::needsPerson);
        assertThat(rig.status(dependent).waitingFor()).contains("blocker M-1, but M-1 needs a person");
        assertThat(advice(key)).startsWith("REPLY", "Todo");

        board.edit(key, card -> card.progress(Progress.CANCELED));
        rig.settle();

        TicketStatus canceled = rig.status(key);
        assertThat(canceled.phase()).isEqualTo(Phase.FINISHED);
        assertThat(canceled.needsPerson()).isFalse();
        assertThat(List.of(canceled.waitingFor(), canceled.message())).allMatch(text -> text.isEmpty());
        assertThat(rig.where(dependent)).isEqualTo("pending/Todo");
        assertThat(rig.status(dependent).needsPerson()).isTrue();
        assertThat(rig.sluice().troubles())
                .singleElement()
                .satisfies(trouble -> assertThat(trouble.text()).contains("canceled", "M-1 blocks M-2"));

        board.edit(dependent, card -> card.blockers(List.of()));
        rig.settle();
        assertThat(rig.sluice().troubles()).isEmpty();
    }

    @Test
    void aFailuresErrorIsSaidOnceInItsLineAndItsOutputIsKeptInItsMessage() {
        String key = Tickets.running(rig);
        rig.answer(
                key,
                DEVELOP,
                call -> Answer.builder()
                        .failure(Failure.AGENT_ERROR)
                        .text("error: no database (status 1)\n\nInstalling\nerror: no database")
                        .build());

        assertThat(rig.status(key).waitingFor().orElseThrow()).endsWith("error: no database (status 1)");
        assertThat(rig.status(key).message().orElseThrow()).contains("Installing");
    }

    @Test
    void aJobWhoseStartIsHeldIsNotReportedAsRunning() {
        String key = Tickets.running(rig);
        assertThat(rig.sluice().report(Instant.EPOCH).cost().runningJobs()).isEqualTo(1);
        rig.sluice().pause();
        rig.answer(key, DEVELOP, Puppet.develops());

        assertThat(rig.sluice().jobs(Rig.PROJECT, key)).hasSize(2);
        assertThat(rig.sluice().report(Instant.EPOCH).cost().runningJobs()).isZero();
    }

    @Test
    void aTicketBehindAParkedOneNeedsAPersonUntilThatIsQueued() {
        String parked = board.add("Add a basket", "Backlog");
        String dependent = board.add("Use the basket", "Todo");
        board.block(dependent, parked);
        rig.settle();

        assertThat(rig.status(parked).needsPerson()).isFalse();
        assertThat(rig.status(dependent).needsPerson()).isTrue();
        assertThat(rig.status(dependent).waitingFor()).contains("blocker M-1, but M-1 is parked");

        rig.move(parked, "Todo");
        assertThat(rig.sluice().status()).noneMatch(TicketStatus::needsPerson);
    }

    @Test
    void aTicketBehindACardThatIsNoTicketNeedsAPerson() {
        String dependent = board.add("Use the basket", "Todo");
        board.edit(dependent, card -> card.addBlockers(new Blocker("elsewhere", "OPS-7", Progress.OPEN)));
        rig.settle();

        assertThat(rig.status(dependent).needsPerson()).isTrue();
        assertThat(rig.status(dependent).waitingFor()).contains("blocker OPS-7, but Sluice doesn't work on OPS-7");
    }

    @Test
    void aRefusedConfigurationTroublesEveryProject() {
        Project other = Project.builder()
                .name("blog")
                .repo(rig.repo.url())
                .branchPrefix("blog/")
                .sandbox(Sandbox.disabled())
                .agent(rig.agent)
                .build();
        try (Sluice sluice = rig.builder().project(other).build()) {
            sluice.start();
            sluice.setConfigurationFault(Optional.of("It has a mistake."));
            Rig.until(() -> !sluice.troubles().isEmpty());

            assertThat(sluice.troubles()).extracting(Trouble::project).containsExactly(Rig.PROJECT, "blog");
        }
    }

    @Test
    void aPullRequestThatStillConflictsIsNotSaidToLand() {
        policy(policy -> policy.maxRounds(1));
        String key = Tickets.reviewing(rig);
        rig.answer(key, Stage.REVIEW, Puppet.says(Verdict.FAIL));
        assertThat(advice(key)).contains("MERGE");

        rig.repo.commit("main", key + ".txt", "something else");
        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        assertThat(advice(key)).contains("REVISE").doesNotContain("MERGE");
    }

    @Test
    void anExpiredLoginIsATroubleAcrossARestartUntilItIsMended() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, Puppet.fails(Failure.AUTH));
        rig.restart();

        assertThat(rig.status(key).needsPerson()).isTrue();
        assertThat(rig.sluice().troubles()).singleElement().satisfies(trouble -> {
            assertThat(trouble.needsPerson()).isTrue();
            assertThat(trouble.text()).startsWith("The agent can't be used");
        });

        rig.pass(Duration.ofMinutes(6));
        rig.answer(key, DEVELOP, Puppet.develops());
        assertThat(rig.sluice().troubles()).isEmpty();
        assertThat(rig.status(key).needsPerson()).isFalse();
    }

    @Test
    void aBoardThatFailsFromTheStartIsATroubleAtOnce() {
        board.fail("", ServiceException.Kind.UNAVAILABLE);
        rig.tick();
        assertThat(rig.sluice().troubles()).singleElement().satisfies(trouble -> {
            assertThat(trouble.needsPerson()).isFalse();
            assertThat(trouble.text()).startsWith("The board is failing");
        });

        board.fail("", ServiceException.Kind.UNAUTHORIZED);
        rig.pass(Duration.ofMinutes(3));
        assertThat(rig.sluice().troubles()).singleElement().matches(trouble -> trouble.needsPerson());

        board.heal();
        rig.pass(Duration.ofMinutes(6));
        assertThat(rig.sluice().troubles()).isEmpty();
    }

    @Test
    void aSpentDayPassesByItself() {
        policy(policy -> policy.budget(Budget.builder().usdPerDay(1).build()));
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, Puppet.costing(2, Puppet.develops()));

        assertThat(rig.status(key).needsPerson()).isFalse();
        assertThat(rig.sluice().troubles())
                .singleElement()
                .satisfies(trouble -> assertThat(trouble.text()).contains("until 00:00 UTC on 8 January"));
    }

    @Test
    void aMoveIsPreviewedAsItWouldEndAndAdviceFollowsTheTicket() {
        rig.sluice().pause();
        String key = Tickets.running(rig);
        assertThat(advice(key)).startsWith("RESUME");
        assertThat(preview(key, "Backlog")).isEqualTo(new MovePreview(Outcome.TAKEN, "The ticket is parked."));
        assertThat(preview(key, "Done").outcome()).isEqualTo(Outcome.AGENT_GOES_ON);

        rig.sluice().resume();
        rig.settle();
        assertThat(preview(key, "backlog").outcome()).isEqualTo(Outcome.AGENT_GOES_ON);
        assertThat(preview(key, "In Progress").outcome()).isEqualTo(Outcome.TAKEN);
        assertThat(advice(key)).containsExactly("STOP");

        Tickets.finish(rig, key);
        assertThat(rig.status(key).needsPerson()).isTrue();
        assertThat(advice(key)).containsExactly("MERGE", "REVISE");
        for (String column : List.of("Done", "Todo")) {
            assertThat(preview(key, column).outcome()).isEqualTo(Outcome.PUT_BACK);
            assertThat(preview(key, column).text()).startsWith("Pull request 1 is still open");
        }

        policy(policy -> policy.obeyHumanMoves(true));
        assertThat(preview(key, "Done")).isEqualTo(new MovePreview(Outcome.TAKEN, "Sluice drops the ticket."));
    }

    private MovePreview preview(String key, String column) {
        return rig.sluice().previewMove(PROJECT, key, column);
    }

    private List<String> advice(String key) {
        return rig.sluice().explain(PROJECT, key).advice().stream()
                .map(NeedsTest::name)
                .toList();
    }

    private static String name(Advice advice) {
        return advice.command()
                .map(Enum::name)
                .or(advice::column)
                .orElse(advice.kind().name());
    }
}
