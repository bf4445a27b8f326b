package dev.sluice.runner.pipeline;

import static dev.sluice.testing.Rig.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.Advice;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A forced push to the base, while a pull request waits for a person on a forge that knows nothing of it. */
class StrandedTest extends PipelineCase {
    @Test
    void thePullRequestGetsAWarningAndAPersonIsTold() {
        String leak = rig.repo.commit("main", "leaked.env", "KEY=1\n");
        String key = Tickets.prOpen(rig);
        PullRequest pr = rig.pr(key);
        List<String> comments = new CopyOnWriteArrayList<>();
        rig.restart(project -> project.forge(new Forge() {
            @Override
            public boolean isPublic() {
                return false;
            }

            @Override
            public List<PullRequest> onBranch(String branch) {
                return List.of(pr);
            }

            @Override
            public PullRequest open(Proposal proposal) {
                return pr;
            }

            @Override
            public List<PullRequest> read(Set<Long> numbers) {
                return List.of(pr);
            }

            @Override
            public void comment(long number, UUID commentId, String text) {
                comments.add(text);
            }
        }));
        rig.repo.commit("main", "news.txt", "news");
        rig.pass(Duration.ofMinutes(1));
        assertThat(rig.state(key)).isEqualTo("pr_open");

        rig.repo.git("update-ref", "refs/heads/main", leak + "^");
        rig.pass(Duration.ofMinutes(1));

        assertThat(rig.where(key)).isEqualTo("failed/Backlog");
        assertThat(comments).singleElement().asString().contains("Don't merge this", "rebase --onto");
        assertThat(rig.alerts).singleElement().asString().contains("main was rewritten");
        assertThat(rig.sluice().explain(PROJECT, key).advice()).noneMatch(advice -> advice.kind() == Advice.Kind.MERGE);
    }
}
