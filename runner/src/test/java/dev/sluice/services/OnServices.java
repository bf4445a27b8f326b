package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.simulators.chat.SlackSimulator;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.testing.Puppet;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test a rig on the simulated services, whose agent writes a file and passes every review. */
abstract class OnServices {
    static final Duration POLL = Duration.ofSeconds(30);

    final ServicesDesk desk = new ServicesDesk();
    Rig rig;
    LinearSimulator linear;
    GitHubSimulator github;
    SlackSimulator slack;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new Rig(folder, desk, project -> project);
        rig.agent.always(Stage.DEVELOP, Puppet.develops()).always(Stage.REVIEW, Puppet.says(Verdict.PASS));
        linear = desk.linear;
        github = desk.github;
        slack = desk.slack;
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /** Adds a ticket and returns its key. */
    String add(String column) {
        return desk.add("A task", column);
    }

    String addWithOpenPullRequest() {
        String key = rig.add("A task", "Todo");
        assertThat(rig.where(key)).isEqualTo("pr_open/In Review");
        return key;
    }

    /** Lets time pass, and settles after each poll interval. */
    void pass(Duration time) {
        for (long poll = 0; poll < time.dividedBy(POLL); poll++) {
            rig.pass(POLL);
        }
    }

    long pullRequest(String key) {
        return rig.pr(key).number();
    }
}
