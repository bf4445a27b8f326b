package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExecutorSettingsTest extends ConfigFixture {
    private static final String PROJECTS = "projects:\n  shop:\n    repo: .\n";

    @ParameterizedTest
    @ValueSource(strings = {"", "executor:\n", "executor: local\n", "executor: {type: Local}\n", "executor: {}\n"})
    void jobsAreLocalUnlessTemporalIsNamed(String executor) throws IOException {
        assertThat(load(executor + PROJECTS).executor()).isEmpty();
    }

    @Test
    void aKeyTurnsTlsOnAndTheRestHasDefaults() throws IOException {
        TemporalExecutor temporal =
                load("Executor: {Type: Temporal , address: ' cloud.example:7233 ', apikey: $TOKEN}\r\n" + PROJECTS)
                        .executor()
                        .orElseThrow();

        assertThat(temporal)
                .isEqualTo(TemporalExecutor.builder()
                        .address("cloud.example:7233")
                        .namespace("default")
                        .queue("sluice")
                        .apiKey("secret-value")
                        .build());
        assertThat(temporal.usesTls()).isTrue();
        assertThat(temporal.toBuilder().apiKey(Optional.empty()).build().usesTls())
                .isFalse();
        assertThat(temporal.toString()).doesNotContain("secret-value");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            temporal                                                    | needs an address
            {type: temporal}                                            | needs `address`
            {address: "a:1"}                                            | needs `type`
            {type: local, address: "a:1"}                               | doesn't apply to the local executor
            {type: temporal, address: "https://a:1"}                    | must be HOST:PORT
            {type: temporal, address: "a:70000"}                        | must be HOST:PORT
            {type: temporal, address: "a:1", queue: "a/b"}              | queue may have only
            {type: temporal, address: "a:1", apiKey: $TOKEN, tls: no}   | tls can't be off
            {type: temporal, address: "a:1", apiKey: $UNSET}            | $UNSET, which isn't set
            {type: temporal, address: "a:1", caCertificate: none.pem}   | must name a PEM file
            {type: temporal, address: "a:1", clientKey: sluice.yaml}    | go together
            {type: temporal, address: "a:1", maxTransferMb: 0}          | maxTransferMb must be
            """)
    void aMistakeIsNamed(String executor, String words) {
        assertThatThrownBy(() -> load("executor: " + executor + "\n" + PROJECTS))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("line 1: executor", words);
    }

    @Test
    void noAgentIsGivenTheKey() {
        assertThatThrownBy(() -> load("executor: {type: temporal, address: 'a:1', apiKey: $TOKEN}\n" + PROJECTS
                        + "    agent: {env: [TOKEN]}\n"))
                .hasMessageContaining("passes on TOKEN, which holds executor.apiKey");
    }

    @Test
    void aWorkerNeedsTheKeyAndNoSecretOfAService() throws IOException {
        Path file = Files.writeString(folder.resolve("sluice.yaml"), """
                executor: {type: temporal, address: "a:1", apiKey: $TOKEN}
                projects:
                  shop:
                    repo: .
                    board: {type: linear, team: ENG, label: sluice, token: $LINEAR}
                    forge: {type: github, repository: acme/shop, token: $GITHUB}
                    slack: {webhook: $SLACK}
                """);

        assertThat(Config.loadForWorker(file, environment).executor().flatMap(TemporalExecutor::apiKey))
                .contains("secret-value");
        assertThatThrownBy(() -> Config.loadForWorker(file, Map.of())).hasMessageContaining("$TOKEN, which isn't set");
        assertThat(Config.load(file, Map.of(), project -> false).executor()).isPresent();
    }

    @Test
    void aChangeOfExecutorNeedsARestart() throws IOException {
        Path file = Files.writeString(folder.resolve("sluice.yaml"), PROJECTS);
        Revision local = Revision.load(file, environment, project -> true);

        Files.writeString(file, "executor: {type: temporal, address: 'a:1'}\n" + PROJECTS);

        assertThatThrownBy(() -> local.next(FileContent.read(file)))
                .hasMessageContaining("changing executor needs a restart");
    }
}
