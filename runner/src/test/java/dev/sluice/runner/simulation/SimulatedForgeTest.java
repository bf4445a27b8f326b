package dev.sluice.runner.simulation;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.sluice.port.Forge;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.WorkflowType;
import dev.sluice.testkit.ForgeContract;
import dev.sluice.workflow.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the simulation proves holds only if its forge, without faults, is one that the port allows. */
class SimulatedForgeTest extends ForgeContract {
    private final Scene scene = new Scene(1, Set.of());

    /** The first that the dice give with no rule that would hold up a merge. */
    private final Team team = Stream.generate(() -> new Team(scene, WorkflowType.LIFECYCLE))
            .filter(each -> !each.hasQueue && !each.wantsBranchesUpToDate && !each.dismissesApprovals)
            .findFirst()
            .orElseThrow();

    @BeforeEach
    void addTickets() {
        team.items.clear();
        IntStream.rangeClosed(0, 12)
                .forEach(number -> team.items.add(new Item(scene, team, "T-" + number, Column.READY)));
    }

    @Override
    protected Forge forge() {
        return team.forge;
    }

    @Override
    protected Path repository() {
        return abort("the simulation has no files");
    }

    /** A commit of the base conflicts with the ticket whose branch its file is named after. */
    @Override
    protected String commit(String branch, String file, String content) {
        if (branch.equals(BASE)) {
            team.items.stream()
                    .filter(item -> file.equals(item.branch.replace('/', '-') + ".txt"))
                    .forEach(item -> item.conflictsFrom = team.base.tip() + 1);
            team.base.advance();
        } else {
            team.repository.push(team.item(branch), team.repository.add(Commit.Kind.WORK, team.base.tip()));
        }
        return tip(branch).orElseThrow();
    }

    @Override
    protected Optional<String> tip(String branch) {
        return branch.equals(BASE)
                ? Optional.of(Base.id(team.base.tip()))
                : Optional.ofNullable(team.item(branch).remote).map(commit -> commit.id);
    }

    @Override
    protected void closeByHand(long number) {
        Pull pull = pull(number);
        pull.state = PullRequest.State.CLOSED;
        pull.publish(scene.time);
    }

    @Override
    protected List<String> comments(long number) {
        return List.copyOf(pull(number).item.prComments.values());
    }

    @Test
    @Override
    protected void withNoChecksAndNoQueueThereIsNothingToRerunOrLeave() {
        abort("the simulated forge always has CI");
    }

    private Pull pull(long number) {
        return team.items.stream()
                .flatMap(item -> item.pulls.stream())
                .filter(pull -> pull.number == number)
                .findFirst()
                .orElseThrow();
    }
}
