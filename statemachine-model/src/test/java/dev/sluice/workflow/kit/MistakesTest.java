package dev.sluice.workflow.kit;

import static dev.sluice.workflow.kit.Errand.State.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Tick;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.verify.WorkflowCheck;
import dev.sluice.workflow.Brief;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Event.JobReply;
import dev.sluice.workflow.Event.PrSeen;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.Policy;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What the author of a workflow may get wrong is named, by the builder or else by the checker. */
class MistakesTest {
    private static final Policy POLICY = Policy.defaults();
    private static final Guard<Object, Object> ALWAYS = Guard.onFacts("always", facts -> true);

    private static void assertInvalid(
            WorkflowBuilder<Errand.State, PlainFacts> w,
            Consumer<WorkflowBuilder<Errand.State, PlainFacts>> mistake,
            String words) {
        assertThatThrownBy(() -> {
                    mistake.accept(w);
                    w.build();
                })
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("errand", words);
    }

    private static void assertUnsafe(
            Consumer<WorkflowBuilder<Errand.State, PlainFacts>> mistake, String property, String row) {
        assertThatThrownBy(() -> WorkflowCheck.assertSafe(policy -> Errand.of(policy, mistake)))
                .isInstanceOf(AssertionError.class)
                .hasMessageFindingMatch("FAILS +" + property)
                .hasMessageContaining(row);
    }

    @Test
    void aPartThatIsMissingOrOutOfOrderIsNamed() {
        assertInvalid(WorkflowBuilder.of("errand", QUEUED, POLICY), w -> w.people.ask(STUCK), "state(…) must declare");
        assertInvalid(Errand.states(POLICY), w -> w.cards.follow(PARKED), "people.ask(…)");
        assertInvalid(Errand.states(POLICY), w -> w.people.ask(STUCK), "each WORKING state needs a task");
        assertInvalid(Errand.states(POLICY), w -> w.tasks.on(Verdict.DONE, "written", WRITING), "tasks.run(…)");
    }

    @Test
    void aStateInTheWrongRoleIsNamed() {
        assertInvalid(Errand.states(POLICY), w -> w.people.ask(PARKED), "PARKED, whose phase must be FAILED");
        assertInvalid(
                Errand.states(POLICY), w -> w.cards.follow(STUCK), "STUCK, whose phase must be " + Phase.RELEASED);
        assertInvalid(Errand.parts(POLICY), w -> w.people.awaitedIn(WRITING), "must be AWAITING");
        assertInvalid(Errand.parts(POLICY), w -> w.tasks.run(Map.of(OPEN, Errand.WRITE)), "one call of tasks.run(…)");
    }

    @Test
    void aVerdictOrALensThatCanNeverComeIsRefused() {
        assertInvalid(Errand.parts(POLICY), w -> w.tasks.on(Verdict.PASS, "passed", WRITING), "write answers one of");
        assertThatThrownBy(() -> Errand.parts(Policy.builder().addLenses("api").build()))
                .hasMessageContaining("review.lenses would never be used");
    }

    @Test
    void aJobThatARowAsksForByItselfIsNeverLaunched() {
        Effect start = new Effect.StartJob(JobOrder.builder()
                .number(1)
                .stage(Stage.DEVELOP)
                .brief(new Brief("T-1", "Title", ""))
                .build());
        Request<Object, JobReply, Effect> own =
                Request.<Object, Effect>of("own", (facts, number) -> start).answeredByAny(JobReply.class);
        var workflow = Errand.of(POLICY, w -> {
            w.row("sneak", OPEN).on(Command.RETRY).stay().ask(own);
            w.row("sneaked", OPEN).onReply(own, JobReply.class).stay();
        });

        PlainFacts asking = workflow.machine()
                .step(OPEN, workflow.initialFacts(), new Commanded(Instant.EPOCH, Command.RETRY, ""))
                .facts();

        assertThat(asking.waits().has(own)).isTrue();
        assertThat(workflow.hasWithdrawn(OPEN, asking, start, asking.waits().asked()))
                .isTrue();
    }

    @Test
    void withNoMistakeTheCheckerFindsNone() {
        WorkflowCheck.assertSafe(policy -> Errand.of(policy, w -> {}));
    }

    @Test
    void aWorkflowThatAsksWhoseFaultAFailingCheckIsCanBeChecked() {
        WorkflowCheck.assertSafe(policy -> Errand.of(policy, w -> {
            Function<String, RowBuilder<Errand.State, PlainFacts, Tick>> whileRed =
                    name -> w.next(name, OPEN).when(RedCiPart.RED);
            w.redCi.runAgain(whileRed);
            w.redCi.askTheBase(whileRed);
            w.redCi.judgeByTheBase(Set.of(OPEN));
            whileRed.apply("red CI").when(RedCiPart.CHANGE_AT_FAULT).fails("A check fails.");
        }));
    }

    @Test
    void theCheckerFindsADoneBeforeTheMerge() {
        assertUnsafe(
                w -> w.row("good enough", OPEN).on(PrSeen.class).when(ALWAYS).to(MERGED),
                "Sluice writes Done only after",
                "good enough");
    }

    @Test
    void theCheckerFindsAPaidLoop() {
        assertUnsafe(
                w -> w.tasks.on(Verdict.DONE, "once more", WRITING).when(ALWAYS).to(QUEUED),
                "no cycle holds a paid job",
                "once more");
    }

    @Test
    void theCheckerFindsAStall() {
        assertUnsafe(
                w -> w.tasks
                        .on(Verdict.DONE, "skip the push", WRITING)
                        .when(ALWAYS)
                        .to(OPEN),
                "when faults stop",
                "skip the push");
    }
}
