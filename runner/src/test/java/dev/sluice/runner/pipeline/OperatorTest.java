package dev.sluice.runner.pipeline;

import static dev.sluice.port.Stage.DEVELOP;
import static dev.sluice.port.Stage.REVIEW;
import static dev.sluice.testing.Puppet.develops;
import static dev.sluice.testing.Puppet.fails;
import static dev.sluice.testing.Puppet.says;
import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Sluice;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.port.Verdict;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.Hooks;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.Transition;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.WorkflowType;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.testing.Rig;
import dev.sluice.workflow.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a host or an operator can ask of {@link Sluice}. */
class OperatorTest extends PipelineCase {
    @Test
    void stopEndsTheJobAndParksTheTicket() {
        String key = Tickets.running(rig);

        rig.sluice().stopTicket(" Shop", "m-1 ");

        assertThat(rig.where(key)).isEqualTo("paused/Backlog");
        assertThat(rig.sluice().runningJobs()).isEmpty();
    }

    @Test
    void stopNeedsNoRunningEngineAndStartsNothingElse() {
        String key = Tickets.running(rig);
        board.add("Another", "Todo");
        rig.restart();

        rig.sluice().stopTicket(PROJECT, key);

        assertThat(rig.where(key)).isEqualTo("paused/Backlog");
        assertThat(rig.agent.calls()).hasSize(1);
    }

    @Test
    void stopEndsARunningHookAndNoAgentIsCalled() {
        Path began = rig.state.resolveSibling("began");
        rig.restart(project -> project.hooks(Hooks.builder()
                .afterCreate("touch '" + began + "'; exec sleep 600")
                .build()));
        String key = board.add("Add a basket", "Todo");
        rig.sluice().start();
        Rig.until(() -> Files.exists(began));

        rig.sluice().stopTicket(PROJECT, key);

        Rig.until(() -> rig.sluice().runningJobs().isEmpty() && rig.where(key).equals("paused/Backlog"));
        assertThat(rig.agent.calls()).isEmpty();
    }

    @Test
    void whatAStoppedJobHadUsedIsCounted() {
        String script =
                "echo '{\"verdict\":\"done\",\"tokens\":700}' >\"$SLUICE_ANSWER\"; echo >answered; exec sleep 600";
        rig.restart(project -> project.agent(Optional.empty())
                .agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, "sh", "-c", script)));
        String key = board.add("Add a basket", "Todo");
        rig.tick();
        Rig.until(() -> {
            try (Stream<Path> files = Files.find(rig.state, 5, (file, attributes) -> file.endsWith("answered"))) {
                return files.findAny().isPresent();
            }
        });

        rig.sluice().stopTicket(PROJECT, key);

        assertThat(rig.status(key).spend().tokens()).isEqualTo(700);
    }

    @Test
    void anOrderThatDoesNotApplyIsRefusedWithTheReason() {
        String key = Tickets.running(rig);

        assertThatThrownBy(() -> rig.sluice().revise(PROJECT, key, "Rename it"))
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll("revise", "running");
        assertThatThrownBy(() -> rig.sluice().stopTicket(PROJECT, "M-9"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("M-9");
        assertThatThrownBy(() -> rig.sluice().history("nope", key))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("shop");
    }

    @Test
    void aPauseHoldsTheNextStageAcrossRestarts() {
        String key = Tickets.running(rig);
        rig.sluice().pause();
        rig.answer(key, DEVELOP, develops());
        rig.restart();
        rig.pass(Duration.ofDays(2));
        assertThat(rig.agent.stages(key)).containsExactly(DEVELOP);
        assertThat(rig.status(key).waitingFor().orElseThrow()).contains("to be resumed");
        assertThat(rig.sluice().runUntilIdle()).isEmpty();
        assertThat(rig.alerts).isEmpty();

        rig.sluice().resume();
        rig.settle();

        assertThat(rig.agent.waitingAt(key)).contains(REVIEW);
    }

    @Test
    void explainNamesTheGuardAndWhatAPersonCanDo() {
        String key = Tickets.running(rig);
        rig.answer(key, DEVELOP, fails(Failure.NETWORK));

        Explanation explanation = rig.sluice().explain(PROJECT, key);

        assertThat(explanation.status().waitingFor().orElseThrow()).contains("another try at 09:01 UTC on 7 January");
        assertThat(explanation.guards()).contains("'pick up' needs: rest is over");
        assertThat(explanation.options())
                .containsExactly(
                        "move the card to Backlog: leads to paused, by the row 'pause gate'",
                        "sluice stop M-1: leads to paused, by the row 'stop'");
    }

    @Test
    void theStateFolderIsFreeAsSoonAsStopReturns() {
        Sluice sluice = rig.sluice();
        for (int round = 0; round < 25; round++) {
            sluice.start();
            sluice.stop();

            assertThat(sluice.tick()).noneMatch(result -> result.status() == TickResult.Status.LOCK_HELD);
        }
    }

    @Test
    void aDryRunSaysWhatWouldHappenAndChangesNothing() {
        IntStream.range(0, 3).forEach(number -> board.add("Ticket", "Todo"));

        List<Transition> decided = rig.sluice().dryRun();

        assertThat(decided)
                .filteredOn(transition -> transition.effects().contains("start develop"))
                .extracting(Transition::key)
                .containsExactly("M-1", "M-2");
        assertThat(rig.sluice().status()).isEmpty();
        assertThat(board.moves()).isEmpty();
        assertThat(rig.agent.calls()).isEmpty();
        assertThat(rig.transitions).isEmpty();
    }

    @Test
    void theDoctorCountsNewCardsAndNamesWhatIsWrong() {
        Stream.of("Todo", "Todo", "Backlog", "Done").forEach(column -> board.add("Ticket", column));
        assertThat(rig.sluice().diagnose())
                .allMatch(found -> found.level() == Diagnosis.Level.OK)
                .anyMatch(found -> found.message().contains("2 new cards"));

        rig.restart(project -> project.putStatuses(Column.TODO, "Ready").base("trunk"));

        assertThat(rig.sluice().diagnose())
                .filteredOn(found -> found.level() == Diagnosis.Level.FAILURE)
                .extracting(Diagnosis::subject)
                .containsExactly("columns", "repository");
    }

    @Test
    void aMissingOrDoublyUsedColumnStopsTheStartAndListsTheRealOnes() {
        rig.restart(project -> project.putStatuses(Column.TODO, "Ready").putStatuses(Column.IN_REVIEW, "in progress "));

        assertThatThrownBy(rig.sluice()::start)
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("'Ready'", "used for both", "Triage, Backlog, Todo");
        assertThatThrownBy(rig.sluice()::tick).isInstanceOf(UsageException.class);
    }

    @Test
    void aProjectWithTicketsCannotChangeItsWorkflow() {
        rig.add("Parked", "Backlog");

        rig.restart(project -> project.workflow(WorkflowType.LIFECYCLE));

        assertThatThrownBy(rig::tick).isInstanceOf(UsageException.class).hasMessageContaining("new name");
    }

    @Test
    void aSecondEngineIsRefusedUntilTheFirstStops() {
        rig.sluice().start();
        try (Sluice second = rig.builder().build()) {
            assertThatThrownBy(second::start)
                    .isInstanceOf(SluiceException.class)
                    .hasMessageContaining("already running");
            assertThat(second.tick()).extracting(TickResult::status).containsExactly(TickResult.Status.LOCK_HELD);

            rig.sluice().stop();
            rig.sluice().await();

            assertThat(second.tick())
                    .extracting(TickResult::status)
                    .containsExactly(TickResult.Status.NO_ELIGIBLE_ITEMS);
        }
    }

    @Test
    void aDaemonWakesForARetryTimerWithoutAPoll() {
        rig.agent.always(DEVELOP, fails(Failure.SCHEMA_INVALID));
        String key = board.add("Add a basket", "Todo");
        try (Sluice daemon = rig.builder().poll(Duration.ofHours(1)).build()) {
            daemon.start();
            Rig.until(() -> rig.transitions.stream()
                    .anyMatch(transition -> transition.row().equals("retry later")));

            rig.clock.advance(Duration.ofSeconds(30));

            Rig.until(() -> rig.agent.stages(key).size() == 2);
            assertThat(board.calls).filteredOn("poll"::equals).hasSize(1);
        }
    }

    @Test
    void aListenerThatThrowsChangesNothing() {
        rig.agent.always(DEVELOP, develops()).always(REVIEW, says(Verdict.PASS));
        String key = board.add("Add a basket", "Todo");

        try (Sluice sluice = rig.builder()
                .listener(transition -> {
                    throw new IllegalStateException("a host's bug");
                })
                .build()) {
            assertThat(sluice.runUntilIdle()).isEmpty();
        }

        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
    }

    @Test
    void aTokenThatReadsButCannotWriteAlertsOnceAndIsTriedRarely() {
        board.fail("move", Kind.UNAUTHORIZED);
        String key = Tickets.running(rig);

        IntStream.range(0, 30).forEach(minute -> rig.pass(Duration.ofMinutes(1)));
        assertThat(rig.tick().status()).isEqualTo(TickResult.Status.ERROR);
        assertThat(board.moves()).hasSize(7);
        board.heal();
        rig.pass(Duration.ofMinutes(5));

        assertThat(rig.alerts).singleElement().asString().contains("the board refuses Sluice");
        assertThat(rig.where(key)).isEqualTo("running/In Progress");
        assertThat(rig.tick().status()).isEqualTo(TickResult.Status.IN_PROGRESS);
    }

    @Test
    @Timeout(60)
    void aRunUntilIdleEndsThoughAFinishedCheckCannotBeRead() throws IOException {
        Path go = dir.resolve("go");
        rig.restart(project -> project.checkCommand("until [ -e '" + go + "' ]; do sleep 0.1; done"));
        Tickets.prOpen(rig);
        Files.move(dir.resolve("shop.git"), dir.resolve("elsewhere.git"));
        Files.createFile(go);

        assertThat(rig.sluice().runUntilIdle()).singleElement().asString().contains("can't find a git repository");
    }

    @Test
    @Timeout(60)
    void aJobThatCannotBeLookedAtIsReportedOnceAndKeepsNoSweepFromEnding() throws IOException {
        String key = Tickets.running(rig);
        Path record = rig.sluice().runningJobs().get(0).logs().get(0).resolveSibling("3-callee.json");
        String sound = Files.readString(record);
        Files.writeString(record, "damaged");

        rig.sluice().runUntilIdle();
        rig.sluice().runUntilIdle();

        assertThat(rig.alerts).singleElement().asString().contains("can't be looked at");
        Files.writeString(record, sound);
        Tickets.finish(rig, key);
        assertThat(rig.state(key)).isEqualTo("pr_open");
    }

    @Test
    void aDisabledProjectIsLeftAloneButCanBeLookedAt() {
        String key = rig.add("Parked", "Backlog");
        rig.restart(project -> project.enabled(false));
        board.drag(key, "Todo");
        board.calls.clear();

        assertThat(rig.sluice().tick()).isEmpty();

        assertThat(board.calls).isEmpty();
        assertThat(rig.status(key).waitingFor().orElseThrow()).contains("enabled");
    }

    @Test
    void stopEndsTheJobOfATicketThatADyingEngineHadParkedAlready() {
        rig.restart(project -> project.agent(Optional.empty())
                .agentProgram(AgentProgram.of(AgentProgram.Type.COMMAND, "sleep", "600")));
        String key = board.add("Add a basket", "Todo");
        rig.tick();
        rig.restart();
        // What an engine leaves if it is killed between storing the decision and acting on it.
        try (Database database = StateFolder.open(rig.state).connect()) {
            database.write(sql -> sql.execute(
                            "UPDATE ticket SET state = 'paused', facts = json_remove(facts, '$.waits', '$.holdsSlot')")
                    + sql.execute(
                            """
                    INSERT INTO outbox (project, ticket_id, effect, chat, token, queued_at, attempts, due_at)
                    VALUES ('shop', 1, ?, 0, ?, 0, 0, 0)""", "{\"stop_job\":{\"job\":1}}", UUID.randomUUID().toString()));
        }
        assertThat(rig.state(key)).isEqualTo("paused");
        assertThat(rig.sluice().runningJobs()).hasSize(1);

        rig.sluice().stopTicket(PROJECT, key);

        assertThat(rig.sluice().runningJobs()).isEmpty();
    }
}
