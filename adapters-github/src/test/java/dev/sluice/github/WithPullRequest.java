package dev.sluice.github;

import dev.sluice.port.Forge;
import dev.sluice.port.PullRequest;
import dev.sluice.simulators.github.Checks;
import dev.sluice.simulators.github.PullRequests;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;

/** Gives a test a forge with one open pull request. */
abstract class WithPullRequest extends Simulated {
    static final String BRANCH = "agent/issue-1";

    Forge forge;
    Checks checks;
    PullRequests pulls;
    String head;
    long number;

    @BeforeEach
    void openPullRequest() {
        forge = forge(github).build();
        checks = github.checks();
        pulls = github.pulls();
        head = github.git().commit(BRANCH, "a.txt", "a\n");
        number = pulls.open(BRANCH, "Old title", "Old body");
    }

    PullRequest read() {
        return forge.read(Set.of(number)).get(0);
    }
}
