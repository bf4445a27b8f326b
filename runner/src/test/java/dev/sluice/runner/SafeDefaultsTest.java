package dev.sluice.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a service gets by saying nothing. */
class SafeDefaultsTest {
    /** The four required methods. */
    private static class LeastForge implements Forge {
        @Override
        public List<PullRequest> onBranch(String branch) {
            return List.of();
        }

        @Override
        public PullRequest open(Proposal proposal) {
            throw ServiceException.rejected("no such branch");
        }

        @Override
        public List<PullRequest> read(Set<Long> numbers) {
            return List.of();
        }

        @Override
        public void comment(long number, UUID commentId, String text) {}
    }

    @Test
    void aServiceIsTakenToBeReadByStrangers() {
        assertThat(new LeastForge().isPublic()).isTrue();
    }

    @Test
    void aPullRequestIsNotTakenToBeMergeable() {
        PullRequest least = PullRequest.builder()
                .number(1)
                .state(PullRequest.State.OPEN)
                .branch("agent/t-1")
                .head("abc")
                .createdAt(Instant.EPOCH)
                .build();

        assertThat(least.mergeability()).isEqualTo(PullRequest.Mergeability.UNKNOWN);
    }

    @Test
    void aForgeThatCannotMergeIsRefusedWhereSluiceMerges() {
        Project.Builder project = Project.builder().name("shop").repo(".").forge(new LeastForge());
        assertThat(project.build().workflow()).isEqualTo(WorkflowType.PIPELINE);

        project.workflow(WorkflowType.LIFECYCLE);
        assertThatThrownBy(project::build)
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("the forge of project shop", "can't merge", "pipeline");

        Forge merging = new LeastForge() {
            @Override
            public void merge(long number, String head, String title, String body) {}
        };
        assertThat(project.forge(merging).build().forge()).contains(merging);
    }
}
