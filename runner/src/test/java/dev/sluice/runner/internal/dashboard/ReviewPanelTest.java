package dev.sluice.runner.internal.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.github.GitHubForge;
import dev.sluice.port.Answer;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.Project;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewPanelTest {
    private static final String PAGE = "/tickets/shop/T-1";

    @TempDir
    Path dir;

    private static final class OnGitHub extends LocalDesk {
        GitHubSimulator github;

        @Override
        public void equip(Project.Builder project, Rig rig) {
            super.equip(project, rig);
            github = new GitHubSimulator(rig.repo.folder(), Clock.systemUTC());
            github.ci().jobWithLog("build", build -> Optional.of("Expected <b>2</b>"));
            project.forge(GitHubForge.builder()
                    .repository(GitHubSimulator.REPOSITORY)
                    .token(GitHubSimulator.TOKEN)
                    .endpoint(github.endpoint())
                    .build());
        }

        @Override
        public void close() {
            github.close();
        }
    }

    @Test
    void gitHubIsAskedOnceForAChecksOutputAndAHeadThatWasNotFetchedIsNotPassedOffAsAnother() {
        OnGitHub desk = new OnGitHub();
        try (Served site = new Served(dir, desk, project -> project)) {
            String key = site.add("Basket", "Todo");
            site.answer(key, Stage.DEVELOP, Puppet.writes("basket.txt", "apples\n"));
            site.answer(key, Stage.REVIEW, Puppet.says(Verdict.PASS));
            assertThat(site.awaitText(PAGE, "/check?name=build")).contains("/pull/", "/checks\"", "apples");

            for (int visit = 0; visit < 3; visit++) {
                site.get(PAGE);
                assertThat(site.get(PAGE + "/check?name=build").body()).contains("Expected &lt;b&gt;2");
            }
            assertThat(desk.github.requestCount(
                            request -> request.uri().getPath().endsWith("/logs")))
                    .isEqualTo(1);

            String shown =
                    site.sluice.change(Rig.PROJECT, key).diff().orElseThrow().id();
            assertThat(site.get(PAGE + "/diffs/" + shown + "/patch").body()).contains("+++ b/basket.txt\n");
            assertThat(site.get(PAGE + "/diffs/" + shown + "/files/1").statusCode())
                    .isEqualTo(404);
            site.sluice.pause();
            String pushed = site.rig.repo.commit("agent/t-1", "basket.txt", "pears\n");

            // The engine fetches the push soon after it sees it, so the page may be at either moment.
            assertThat(site.awaitText(PAGE, "<code title=\"" + pushed))
                    .containsAnyOf("hasn't fetched commit", "pears")
                    .doesNotContain("apples");
            assertThat(site.get(PAGE + "/diffs/" + shown + "/files/0").statusCode())
                    .isEqualTo(409);
        }
    }

    @Test
    void aLifecyclesRefutedFindingNoLongerBlocks() {
        try (Served site = Served.lifecycle(dir)) {
            String key = site.add("Basket", "Ready");
            site.answer(
                    key,
                    Stage.PLAN,
                    job -> Answer.builder()
                            .verdict(Verdict.PLANNED)
                            .lane(Lane.SMALL)
                            .build());
            site.answer(key, Stage.DEVELOP, Puppet.writes("basket.txt", "apples\n"));
            site.rig.agent.always(
                    Stage.REVIEW,
                    job -> Answer.builder()
                            .verdict(Verdict.FAIL)
                            .addFindings(new Finding("No pears", "basket.txt:1 lacks them", true))
                            .build());
            site.awaitCall(key, Stage.REFUTE);
            site.awaitText(PAGE, "1 blocking finding");

            site.answer(
                    key,
                    Stage.REFUTE,
                    job -> Answer.builder()
                            .verdict(Verdict.REFUTED)
                            .text("None were asked for")
                            .build());

            assertThat(site.awaitText(PAGE, ">Refuted<")).contains("None were asked for", "Nothing blocks", "apples");
        }
    }
}
