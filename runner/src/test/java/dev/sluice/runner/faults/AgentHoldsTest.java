package dev.sluice.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.TickResult;
import dev.sluice.runner.TicketStatus;
import dev.sluice.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A developer and a reviewer that are different programs, either of which may lose its login or its quota. */
class AgentHoldsTest extends FaultCase {
    /** It answers with the file named for its argument, or for the ticket and stage, if there is one. */
    private static final String SCRIPT = """
            here=$(dirname "$0")
            echo "$SLUICE_TICKET $SLUICE_STAGE" >>"$here/calls"
            while [ -e "$here/hold-$SLUICE_TICKET" ]; do sleep 0.1; done
            if [ -e "$here/$1" ]; then cp "$here/$1" "$SLUICE_ANSWER"; exit; fi
            if [ -e "$here/$SLUICE_TICKET-$SLUICE_STAGE" ]; then cp "$here/$SLUICE_TICKET-$SLUICE_STAGE" "$SLUICE_ANSWER"; exit; fi
            verdict=pass
            if [ "$SLUICE_STAGE" = develop ]; then echo work >"$SLUICE_TICKET.txt"; verdict=done; fi
            echo "{\\"verdict\\": \\"$verdict\\"}" >"$SLUICE_ANSWER"
            """;

    private static final String LOGGED_OUT = "{\"error\": \"auth\", \"text\": \"log in\"}";

    @BeforeEach
    void useTwoPrograms() throws IOException {
        Files.writeString(dir.resolve("agent.sh"), SCRIPT);
        Files.createFile(dir.resolve("calls"));
        use(program("developer").putStages(Stage.REVIEW, program("reviewer").build()));
    }

    @Test
    void onlyTheTicketThatWaitsForTheReviewerProbesIt() throws IOException {
        Files.writeString(dir.resolve("reviewer"), LOGGED_OUT);
        rig.add("First", "Todo");
        board.edit(board.add("Urgent", "Todo"), card -> card.priority(1));

        rig.pass(Duration.ofMinutes(5));
        rig.pass(Duration.ofMinutes(5));

        assertThat(calls()).containsExactly("M-1 develop", "M-1 review", "M-1 review", "M-1 review");
        assertThat(rig.status("M-2").waitingFor().orElseThrow()).contains("the review agent can't be used");
        Files.delete(dir.resolve("reviewer"));
        rig.pass(Duration.ofMinutes(5));
        assertThat(rig.sluice().status()).extracting(TicketStatus::state).containsExactly("pr_open", "pr_open");
        assertThat(calls()).filteredOn(call -> call.endsWith("develop")).hasSize(2);
        assertThat(rig.alerts).singleElement().asString().contains("log in");
    }

    @Test
    void aReviewWaitsForTheReviewersQuotaAndTheDevelopersSuccessChangesNothing() throws IOException {
        Instant reset = rig.clock.instant().plus(Duration.ofHours(1));
        Files.writeString(dir.resolve("reviewer"), "{\"error\": \"rate_limit\", \"resetsAt\": \"" + reset + "\"}");
        Files.createFile(dir.resolve("hold-M-2"));
        List.of("First", "Slow").forEach(title -> board.add(title, "Todo"));
        Rig.until(() -> rig.tick() != null
                && calls().contains("M-1 review")
                && rig.state("M-1").equals("pending"));
        board.add("Third", "Todo");

        Files.delete(dir.resolve("hold-M-2"));
        rig.pass(Duration.ofMinutes(59));

        assertThat(calls()).containsExactlyInAnyOrder("M-1 develop", "M-2 develop", "M-1 review");
        assertThat(rig.status("M-2").waitingFor().orElseThrow()).contains("quota");
        Files.delete(dir.resolve("reviewer"));
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.sluice().status()).extracting(TicketStatus::state).containsOnly("pr_open");
        assertThat(calls().stream().skip(3))
                .containsExactlyInAnyOrder("M-1 review", "M-2 review", "M-3 develop", "M-3 review");
    }

    @Test
    void aHoldWhoseTicketWasStoppedIsProbedByOneOther() throws IOException {
        Files.writeString(dir.resolve("reviewer"), LOGGED_OUT);
        rig.sluice().stopTicket(Rig.PROJECT, rig.add("First", "Todo"));
        List.of("Second", "Third").forEach(title -> board.add(title, "Todo"));

        rig.pass(Duration.ofMinutes(5));
        rig.pass(Duration.ofMinutes(5));

        assertThat(calls()).containsExactly("M-1 develop", "M-1 review", "M-2 develop", "M-2 review", "M-2 review");
        assertThat(rig.alerts).hasSize(1);
    }

    @Test
    void eachNewStartProbesAtOnceAndReportsWhatItFound() throws IOException {
        Files.writeString(dir.resolve("developer"), LOGGED_OUT);
        String key = board.add("First", "Todo");
        assertThat(rig.sluice().runUntilIdle()).singleElement().asString().contains("the agent can't be used");
        rig.restart();
        assertThat(rig.tick().status()).isEqualTo(TickResult.Status.ERROR);

        Files.delete(dir.resolve("developer"));
        rig.restart();

        assertThat(rig.tick().status()).isEqualTo(TickResult.Status.SPAWNED_WORKER);
        assertThat(rig.sluice().runUntilIdle()).isEmpty();
        assertThat(rig.state(key)).isEqualTo("pr_open");
        assertThat(rig.alerts).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"M-1-develop", "M-1-review"})
    void aTicketThatAloneIsRefusedDoesNotHoldTheOthers(String refused) throws IOException {
        use(program("both"));
        Files.writeString(dir.resolve(refused), LOGGED_OUT);
        rig.add("Refused", "Todo");
        String healthy = rig.add("Healthy", "Todo");

        IntStream.range(0, 4).forEach(probe -> rig.pass(Duration.ofMinutes(5)));

        assertThat(rig.state(healthy)).isEqualTo("pr_open");
    }

    @Test
    void theDoctorReportsAHold() throws IOException {
        Files.writeString(dir.resolve("developer"), LOGGED_OUT);
        rig.add("First", "Todo");

        assertThat(rig.sluice().diagnose())
                .filteredOn(found -> found.level() == Diagnosis.Level.WARNING
                        && found.subject().equals("agent"))
                .singleElement()
                .satisfies(found -> assertThat(found.message()).contains("can't be used", "log in"));
    }

    @Test
    void aHoldEndsWithTheSettingsThatCausedIt() throws IOException {
        Files.writeString(dir.resolve("developer"), LOGGED_OUT);
        String key = rig.add("First", "Todo");

        use(program("mended").addEnv("TEST_PASSED"));

        assertThat(rig.sluice().runUntilIdle()).isEmpty();
        assertThat(rig.state(key)).isEqualTo("pr_open");
    }

    @Test
    void aSilentAgentIsEndedAndTriedAgain() throws IOException {
        use(program("developer").stallTimeout(Duration.ofSeconds(2)));
        Files.createFile(dir.resolve("hold-M-1"));

        String key = rig.add("First", "Todo");
        assertThat(rig.state(key)).isEqualTo("pending");
        Files.delete(dir.resolve("hold-M-1"));
        rig.pass(Duration.ofMinutes(5));

        assertThat(rig.state(key)).isEqualTo("pr_open");
        assertThat(rig.transitions).anyMatch(step -> step.detail().contains("printed nothing for too long"));
    }

    private AgentProgram.Builder program(String name) {
        return AgentProgram.builder()
                .type(AgentProgram.Type.COMMAND)
                .addCommand("sh", dir.resolve("agent.sh").toString(), name);
    }

    private void use(AgentProgram.Builder program) {
        rig.restart(project -> project.agent(Optional.empty()).agentProgram(program.build()));
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(dir.resolve("calls"));
    }
}
