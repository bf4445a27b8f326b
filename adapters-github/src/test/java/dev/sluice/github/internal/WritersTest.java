package dev.sluice.github.internal;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.github.GitHubSimulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritersTest {
    @Test
    void oldTextIsJudgedAgainInTime(@TempDir Path folder) {
        ManualClock clock = new ManualClock();
        try (GitHubSimulator github = GitHubSimulator.in(folder, clock)) {
            Account account = Account.of(github.endpoint(), GitHubSimulator.REPOSITORY);
            Api api = Api.of(account, GitHubSimulator.TOKEN, null, AppNeeds.ofForge(), Duration.ofSeconds(30), clock);
            Writers writers = new Writers(new GitHubGraph(api), new Rest(api), clock);
            List<Writers.Act> acts =
                    List.of(new Writers.Act(MAINTAINER, clock.instant()), new Writers.Act(STRANGER, clock.instant()));
            writers.among(acts);
            github.revokeWrite(MAINTAINER);
            github.grantWrite(STRANGER);
            assertThat(writers.among(acts)).containsExactly(MAINTAINER);

            clock.advance(Duration.ofMinutes(5));
            assertThat(writers.among(acts)).isEmpty();

            clock.advance(Duration.ofMinutes(55));
            assertThat(writers.among(acts)).containsExactly(STRANGER);
        }
    }
}
