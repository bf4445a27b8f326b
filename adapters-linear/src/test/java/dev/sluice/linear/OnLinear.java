package dev.sluice.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.port.Board;
import dev.sluice.port.Card;
import dev.sluice.port.Listing;
import dev.sluice.port.PullRequest;
import dev.sluice.port.ServiceException;
import dev.sluice.simulators.ManualClock;
import dev.sluice.simulators.linear.LinearSimulator;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;

/** Gives a test a simulated workspace and a board on it. */
abstract class OnLinear {
    final ManualClock clock = new ManualClock();
    final LinearSimulator linear = new LinearSimulator(clock);
    final Board board = builder(linear).label(LinearSimulator.LABEL).build();

    static LinearBoard.Builder builder(LinearSimulator linear) {
        return LinearBoard.builder()
                .team(LinearSimulator.TEAM)
                .token(LinearSimulator.TOKEN)
                .endpoint(linear.endpoint())
                .clock(linear.clock());
    }

    static ServiceException failure(Runnable call) {
        ServiceException failure = catchThrowableOfType(ServiceException.class, call::run);
        assertThat(failure).as("the call's failure").isNotNull();
        return failure;
    }

    static PullRequest pullRequest(long number) {
        return PullRequest.builder()
                .number(number)
                .state(PullRequest.State.OPEN)
                .branch("agent/eng-1")
                .head("abc")
                .createdAt(Instant.EPOCH)
                .url("https://forge.example/pull/" + number)
                .build();
    }

    Card read(String id) {
        return board.read(Set.of(id)).cards().get(0);
    }

    Listing everything() {
        return board.poll(Optional.empty());
    }

    @AfterEach
    void stopLinear() {
        linear.close();
    }
}
