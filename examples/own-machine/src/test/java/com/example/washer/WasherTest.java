package com.example.washer;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.washer.Washer.Input;
import com.example.washer.Washer.State;
import dev.sluice.fsm.run.Instance;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WasherTest {
    @Test
    void afterAPowerCutItGoesOnWhereItWas() {
        List<String> done = new ArrayList<>();
        var washer = Instance.of(Washer.MACHINE, Clock.systemUTC()).onEffect(done::add).start(State.WASHING);

        washer.send(Input.NEXT);
        washer.send(Input.POWER_LOST);
        washer.send(Input.POWER_BACK);

        assertEquals(State.RINSING, washer.state());
        assertEquals(List.of("lock door", "unlock door", "lock door"), done);
    }
}
