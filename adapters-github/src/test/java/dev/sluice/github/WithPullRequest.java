package dev.sluice.github;

import static dev.sluice.simulators.github.GitHubSimulator.MAINTAINER;
import static dev.sluice.simulators.github.GitHubSimulator.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.Check.State;
import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.ServiceException.Kind;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.github.Checks;
import dev.sluice.simulators.github.PullRequests;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
