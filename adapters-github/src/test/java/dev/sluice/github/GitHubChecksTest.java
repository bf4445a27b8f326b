package dev.sluice.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Check;
import dev.sluice.port.Check.State;
import dev.sluice.simulators.Request;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a commit's check runs and statuses are read. */
class GitHubChecksTest extends WithPullRequest {
    @ParameterizedTest
    @ValueSource(ints = {31, 101, 201})
    void theOnlyFailedStatusIsFoundOnAnyPage(int place) {
        for (int i = 1; i <= place; i++) {
            checks.status(head, "status %03d".formatted(i), i == place ? "FAILURE" : "SUCCESS", "Result " + i);
        }

        assertThat(read().checks())
                .hasSize(place)
                .filteredOn(check -> check.state() == State.FAILED)
                .hasSize(1);
        assertThat(forge.failingOutput(head).values()).containsExactly("Result " + place);
    }

    @Test
    void everyOutcomeHasItsState() {
        Map<String, State> runs = Map.of(
                "SUCCESS",
                State.PASSED,
                "NEUTRAL",
                State.PASSED,
                "SKIPPED",
                State.SKIPPED,
                "QUEUED",
                State.PENDING,
                "WAITING",
                State.PENDING,
                "CANCELLED",
                State.FAILED,
                "TIMED_OUT",
                State.FAILED,
                "STALE",
                State.FAILED,
                "ACTION_REQUIRED",
                State.FAILED,
                "STARTUP_FAILURE",
                State.FAILED);
        Map<String, State> statuses =
                Map.of("EXPECTED", State.PENDING, "PENDING", State.PENDING, "ERROR", State.FAILED);
        runs.keySet().forEach(outcome -> checks.run(head, outcome, outcome));
        statuses.keySet().forEach(state -> checks.status(head, state, state, ""));

        assertThat(read().checks().stream().collect(Collectors.toMap(Check::name, Check::state)))
                .hasSize(13)
                .containsAllEntriesOf(runs)
                .containsAllEntriesOf(statuses);
    }

    @Test
    void theNewestRunOfEachNameCounts() {
        checks.fail(head, "mended", "Flaky");
        checks.pass(head, "mended");
        checks.pass(head, "rerunning");
        checks.run(head, "rerunning", "QUEUED");
        checks.status(head, "turned", "SUCCESS", "");
        checks.status(head, "turned", "FAILURE", "");

        assertThat(read().checks())
                .containsExactly(
                        new Check("mended", State.PASSED),
                        new Check("rerunning", State.PENDING),
                        new Check("turned", State.FAILED));
        assertThat(forge.failingOutput(head)).containsOnlyKeys("turned");
    }

    @Test
    void aPassInOneWorkflowDoesNotHideAFailureOfTheSameNameInAnother() {
        checks.job(head, "Server", "test", "FAILURE", "");
        checks.job(head, "Client", "test", "SUCCESS", "");

        assertThat(read().checks()).containsExactly(new Check("test", State.FAILED));
    }

    @Test
    void aRunForAnotherEventIsNoRerun() {
        checks.jobOn("push", head, "CI", "test", "FAILURE", "");
        checks.jobOn("pull_request", head, "CI", "test", "SKIPPED", "");
        assertThat(read().checks()).containsExactly(new Check("test", State.FAILED));

        checks.jobOn("push", head, "CI", "test", "SUCCESS", "");
        assertThat(read().checks()).containsExactly(new Check("test", State.PASSED));
    }

    @Test
    void aNewHeadHasNoChecksYet() {
        checks.pass(head, "build");
        github.git().commit(BRANCH, "b.txt", "b\n");

        assertThat(read().checks()).isEmpty();
    }

    @Test
    void aFailedJobGivesTheEndOfItsLogUpToTheError() {
        String log = "2030-01-07T09:00:00.1234567Z Compiling\r\n".repeat(20_000)
                + "2030-01-07T09:00:01.0000000Z \u001b[31mexpected 2 but was 3\u001b[0m\n"
                + "2030-01-07T09:00:02.0000000Z ##[error]Process completed with exit code 1.\nCleaning up\n";
        checks.job(head, "CI", "test", "FAILURE", log);
        checks.fail(head, "lint", "Unused import");

        Map<String, String> output = forge.failingOutput(head);

        assertThat(output).containsEntry("lint", "Unused import");
        assertThat(output.get("test"))
                .hasSizeLessThan(8_100)
                .endsWith("Compiling\nexpected 2 but was 3\n##[error]Process completed with exit code 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {".*/actions/jobs/.*", "/logs/.*"})
    void aLogThatIsGoneStillLeavesTheCheckNamed(String path) {
        checks.job(head, "CI", "test", "FAILURE", "Log");
        github.faults().failNext(Request.rest("GET", path), 410);

        assertThat(forge.failingOutput(head)).containsEntry("test", "[The job's log couldn't be read.]");
    }
}
