package dev.sluice.runner.internal.git;

import static dev.sluice.port.ServiceException.Kind.UNAUTHORIZED;
import static dev.sluice.port.ServiceException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.GitCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest extends CloneFixture {
    private static final String TOKEN = "s3cret+$(x)";

    private HttpRepository server;

    @BeforeEach
    void serve() throws IOException {
        server = new HttpRepository(repo.folder(), "bot:" + TOKEN);
        Files.writeString(globalConfig(), "[credential]\nhelper = store --file " + temp.resolve("saved") + "\n");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Clone withToken(String host, String token) {
        return cloneOf(server.url(), Optional.empty(), Optional.of(new GitCredentials(host, "bot", token)));
    }

    private Clone withLoginInUrl(String login) {
        return cloneOf(server.url().replace("://", "://" + login + "@"), Optional.empty(), Optional.empty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTokenPushesButReachesNoFileOrCommandLine(boolean inUrl) {
        clone = inUrl ? withLoginInUrl("bot:s3cret+%24(x)") : withToken("127.0.0.1", TOKEN);

        assertThat(published("echo 1 > a")).isEqualTo(repo.head(BRANCH));

        assertThat(server.commandLines)
                .anyMatch(line -> line.contains(server.url()))
                .noneMatch(line -> line.contains("s3cret"));
        assertThat(shell(temp, "grep -rl s3cret . || true")).isEmpty();
    }

    @Test
    void withoutATokenTheOperatorsCredentialsAreUsed() throws IOException {
        Files.writeString(temp.resolve("saved"), "http://bot:s3cret%2b%24%28x%29@" + server.host() + "\n");

        cloneOf(server.url(), Optional.empty(), Optional.empty()).branches().checkAccess();

        assertThat(server.logins).containsExactly("bot:" + TOKEN);
        assertThat(repo.git("branch", "--format=%(refname:short)")).isEqualTo("main");
    }

    @Test
    void aTokenGoesOnlyToItsOwnHost() throws IOException {
        assertFails(UNAUTHORIZED, withToken("example.com", TOKEN).branches()::checkAccess);
        try (HttpRepository elsewhere = new HttpRepository(repo.folder(), "bot:" + TOKEN)) {
            server.movedTo = elsewhere.host();

            assertFails(UNAUTHORIZED, withToken(server.host(), TOKEN).branches()::checkAccess);

            assertThat(elsewhere.logins).isEmpty();
        }
        assertThat(server.logins).isEmpty();
    }

    @Test
    void aRefusalSaysHowToMendItAndQuotesNoToken() {
        assertFails(UNAUTHORIZED, withToken(server.host(), "wrong-token").branches()::checkAccess)
                .contains("right to read there", "Wrong login")
                .doesNotContain("wrong-token");
        assertFails(UNAUTHORIZED, withLoginInUrl("bot:wrong-token").branches()::checkAccess)
                .doesNotContain("wrong-token");
        assertFails(UNAUTHORIZED, withLoginInUrl("wrong-token-as-the-user-name").branches()::checkAccess)
                .doesNotContain("wrong-token");
    }

    @Test
    void aTokenThatCannotPushFailsTheAccessCheck() {
        server.readOnly = true;

        assertFails(UNAUTHORIZED, withToken(server.host(), TOKEN).branches()::checkAccess)
                .contains("right to read and push");
    }

    @Test
    void aServerThatIsDownIsAnOutage() {
        server.down = true;

        assertFails(UNAVAILABLE, withToken(server.host(), TOKEN).branches()::checkAccess)
                .contains("503");
    }
}
