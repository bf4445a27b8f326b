package dev.sluice.runner.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.Project;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.InstalledApp;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitHubAppSettingsTest extends ConfigFixture {
    private static final String REPO = "repo: https://github.com/acme/shop.git";
    private static final String APP = "app: {id: 123, privateKey: $APP_KEY}";

    @BeforeEach
    void setKey() {
        environment.put("APP_KEY", InstalledApp.privateKey().replace("\n", "\r\n"));
    }

    @Test
    void anAppTakesTheTokensPlaceAndACommandThatCallsNoServiceNeedsNoKey() throws IOException {
        try (GitHubSimulator github = GitHubSimulator.in(folder, Clock.systemUTC())) {
            String keys = "type: github, repository: acme/shop, endpoint: '" + github.endpoint() + "', " + APP;
            Project shop = project(REPO, "forge: {" + keys + "}", "board: {number: 7, scope: all, " + keys + "}");
            Config withoutKey = Config.load(folder.resolve("sluice.yaml"), Map.of(), name -> false);

            assertThat(withoutKey.projects().get(0).forge()).isPresent();
            assertThat(github.requests()).isEmpty();
            assertThat(shop.forge().orElseThrow().diagnose()).isEmpty();
            assertThat(shop.board().orElseThrow().diagnose()).isEmpty();
            assertThat(github.app().tokens()).hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token: $TOKEN, app: {id: 123, privateKey: $APP_KEY} | forge takes `token` or `app`, not both
            webhookSecret: $TOKEN                               | forge needs `token` or `app`
            app: {id: 123}                                      | forge.app needs `privateKey`
            app: {id: 123, key: $APP_KEY}                       | forge.app.key is an unknown key
            app: {id: 123, privateKey: $UNSET}                  | UNSET
            app: {id: 123, privateKey: $TOKEN}                  | private key isn't the text of a .pem file
            app: {id: my-app, privateKey: $APP_KEY}             | App ID
            """, quoteCharacter = '"')
    void aMistakeIsNamed(String keys, String message) {
        assertThatThrownBy(() -> project(REPO, "forge: {type: github, repository: acme/shop, " + keys + "}"))
                .hasMessageContainingAll("line 4", message)
                .hasMessageNotContainingAny("secret-value", "MII");
    }

    @Test
    void theKeyIsNotPassedToAnAgent() {
        assertThatThrownBy(() -> project(
                        REPO, "forge: {type: github, repository: acme/shop, " + APP + "}", "agent: {env: [APP_KEY]}"))
                .hasMessageContaining("passes on APP_KEY");
    }
}
