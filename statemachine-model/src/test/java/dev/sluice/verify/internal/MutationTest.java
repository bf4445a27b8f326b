package dev.sluice.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Machine;
import dev.sluice.fsm.check.Report;
import dev.sluice.fsm.check.Result;
import dev.sluice.fsm.check.Trace;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event;
import dev.sluice.workflow.TicketFacts;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each test takes one guard out of a real machine, and the search must find what the guard was there to prevent. */
class MutationTest {
    private static <S extends Enum<S>, F extends TicketFacts<F>> Trace without(
            String guard, Scenario<S, F> scenario, String property) {
        return broken(scenario.machine().withoutGuard(guard), scenario, property);
    }

    private static <S extends Enum<S>, F extends TicketFacts<F>> Trace broken(
            Machine<S, F, Event, Effect> machine, Scenario<S, F> scenario, String property) {
        Report sound = scenario.checker(scenario.machine()).run();
        Report mutant = scenario.checker(machine).maxStates(20_000).run();

        sound.assertPassed();
        assertThat(mutant.result(property).outcome()).as("%s", mutant).isEqualTo(Result.Outcome.FAILS);
        return mutant.result(property).counterexample().orElseThrow();
    }

    @Test
    void withoutTheFreshnessGuardAFailedRunResumesItselfForEver() {
        var scenario =
                Scenarios.pipeline(false, EnumSet.of(Trouble.DYING_JOBS, Trouble.STALE_READS), Scenario.UNLIMITED);

        Trace trace = without("read is fresh", scenario, Scenario.NO_PAID_LOOP);

        assertThat(trace.loops()).isTrue();
        assertThat(trace.rows()).contains("job failed").anyMatch(row -> row.startsWith("resume"));
        assertThat(trace)
                .asString()
                .contains("a read from before the last move")
                .doesNotContain("person");
    }

    @Test
    void withoutTheFreshnessGuardALaggingReadOfAnUndatedCardResumesAFailedRun() {
        var scenario =
                Scenarios.pipeline(false, EnumSet.of(Trouble.DYING_JOBS, Trouble.UNDATED_CARDS), Scenario.UNLIMITED);

        var credulous = scenario.machine().withoutGuard("read is fresh").withoutGuard("read is up to date");

        assertThat(broken(credulous, scenario, Scenario.NO_PAID_LOOP))
                .asString()
                .contains("a lagging read");
    }

    @Test
    void withoutTheBudgetGuardThePipelineStartsAJobPastTheCap() {
        var scenario = Scenarios.pipeline(false, EnumSet.of(Trouble.LIMITS, Trouble.CHECKS), 2);

        assertThat(without("ticket has budget left", scenario, Scenario.WITHIN_CAP))
                .asString()
                .contains("the budget");
    }

    @Test
    void withoutTheBudgetGuardTheLifecycleStartsAJobPastTheCap() {
        var scenario = Scenarios.lifecycle(true, EnumSet.of(Trouble.LIMITS), 1);

        assertThat(without("ticket has budget left", scenario, Scenario.WITHIN_CAP))
                .asString()
                .contains("the budget");
    }

    @Test
    void withoutCountingSendBacksAnAgentIsPaidAgainAndAgainForOneFile() {
        var troubles = EnumSet.of(Trouble.BARRED_COMMITS);

        assertThat(without("not yet sent back", Scenarios.pipeline(false, troubles, 2), Scenario.SENT_BACK_ONCE)
                        .rows())
                .endsWith("send back", "develop", "send back", "develop");
        assertThat(without("not yet sent back", Scenarios.lifecycle(false, troubles, 2), Scenario.SENT_BACK_ONCE)
                        .rows())
                .endsWith("send back", "develop");
    }

    @Test
    void withoutTheSecretGuardAnApprovalSendsASecretForAPush() {
        var scenario = Scenarios.lifecycle(false, EnumSet.of(Trouble.BARRED_COMMITS, Trouble.ORDERS), 3);

        Trace trace = without("it has no known secret", scenario, Scenario.NOTHING_BARRED);

        assertThat(trace).asString().contains("writes a secret", "says approve");
    }

    @Test
    void withoutTheRuleForCommentsAnOldCommentAnswersANewQuestion() {
        var troubles = EnumSet.of(Trouble.VERDICTS, Trouble.ORDERS);
        for (var scenario : List.of(Scenarios.lifecycle(false, troubles, 2), Scenarios.pipeline(false, troubles, 2))) {
            assertThat(without("order may be obeyed", scenario, Scenario.FIT_COMMENTS))
                    .asString()
                    .contains("before the question");
        }
    }

    @Test
    void withoutTheCommitBindingAPersonsPushIsMergedUnreviewed() {
        var scenario = Scenarios.lifecycle(false, EnumSet.of(Trouble.PULL_REQUESTS), 1);

        Trace trace = without(
                "job began at the reviewed commit", scenario, scenario.model().reviewRule());

        assertThat(trace).asString().contains("person: pushes; lessons");
        assertThat(trace.rows()).endsWith("merge");
    }

    @Test
    void withoutLookingAtTheBaseAChangeThatWasGreenApartIsMerged() {
        var scenario = Scenarios.lifecycle(false, EnumSet.of(Trouble.MOVING_BASE), 1);

        Trace trace = without("head holds the base's tip", scenario, Scenario.CHECKED_ON_BASE);

        assertThat(trace).asString().contains("the base moves on");
        assertThat(trace.rows()).endsWith("merge", "read the merge back");
    }

    @Test
    void withoutBlameAnAgentIsPaidForARedBase() {
        var troubles = EnumSet.of(Trouble.MOVING_BASE, Trouble.CHECKS);

        for (var scenario : List.of(Scenarios.lifecycle(false, troubles, 2), Scenarios.pipeline(false, troubles, 2))) {
            assertThat(without("change is at fault", scenario, Scenario.OWN_FAILURE))
                    .asString()
                    .contains("the base goes red");
        }
    }

    @Test
    void withoutThePrNumberMatchAnOldMergeFinishesTheTicket() {
        var scenario = Scenarios.pipeline(false, EnumSet.of(Trouble.STALE_READS), Scenario.UNLIMITED);

        Trace trace = without("this ticket's PR", scenario, Scenario.TRUE_DONE);

        assertThat(trace).asString().contains("an old merged PR", "move the card to Done");
        assertThat(trace.length()).isEqualTo(2);
    }

    @Test
    void withoutTheJobNumberMatchAnOldResultStartsASecondJob() {
        var scenario = Scenarios.lifecycle(false, EnumSet.of(Trouble.DYING_JOBS), Scenario.UNLIMITED);

        assertThat(without("current job", scenario, Scenario.ONE_JOB))
                .asString()
                .contains("an earlier job's result arrives");
    }

    @Test
    void withoutLookingAtTheColumnEveryPollCorrectsTheCardAndItNeverRests() {
        var scenario = Scenarios.pipeline(false, EnumSet.of(Trouble.MOVES), 1);

        assertThat(without("card in Backlog or Todo or In Progress", scenario, Scenario.SETTLES)
                        .loops())
                .isTrue();
    }
}
