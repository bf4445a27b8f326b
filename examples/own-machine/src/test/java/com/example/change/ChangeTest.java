package com.example.change;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.change.Change.Input;
import com.example.change.Change.State;
import dev.sluice.fsm.run.Instance;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeTest {
    @Test
    void theThirdRejectionIsTheLast() {
        var change = Instance.of(Change.MACHINE, Clock.systemUTC()).onEffect(effect -> {}).start(0);
        List<State> afterEach = new ArrayList<>();

        for (int round = 0; round < 3; round++) {
            change.send(Input.SUBMIT);
            change.send(Input.REJECT);
            afterEach.add(change.state());
        }

        assertEquals(List.of(State.WRITING, State.WRITING, State.STUCK), afterEach);
    }
}
