package com.example.rollout;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.rollout.Rollout.Deployed;
import com.example.rollout.Rollout.Effect;
import com.example.rollout.Rollout.Event;
import com.example.rollout.Rollout.Facts;
import com.example.rollout.Rollout.Notice;
import com.example.rollout.Rollout.Order;
import com.example.rollout.Rollout.State;
import dev.sluice.fsm.check.Checker;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Step;
import dev.sluice.fsm.jqwik.Walk;
import dev.sluice.fsm.jqwik.Walks;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RolloutModelTest {
    static List<Deployed> outcomes(Facts facts, long number) {
        return List.of(new Deployed(number, true), new Deployed(number, false));
    }

    @Test
    void aRolloutEndsWhateverTheClusterDoes() {
        Checker.of(Rollout.MACHINE, Facts.INITIAL, Environment.of(List.of(Order.values())))
                .answering(Rollout.TO_CANARY, RolloutModelTest::outcomes)
                .answering(Rollout.TO_FLEET, RolloutModelTest::outcomes)
                .settles("ends without a person", step -> step.kind() != Step.Kind.ENVIRONMENT,
                        now -> now.state() == State.LIVE || now.state() == State.READY)
                .everyRowFires()
                .run()
                .assertPassed();
    }

    @Provide
    Arbitrary<Walk<State, Facts, Event, Effect>> walks() {
        return Walks.of(Rollout.MACHINE, Facts.INITIAL)
                .answering(Rollout.TO_CANARY, RolloutModelTest::outcomes)
                .answering(Rollout.TO_FLEET, RolloutModelTest::outcomes)
                .over(Arbitraries.of(Order.class));
    }

    @Property(seed = "1")
    void mergesAreFrozenExactlyWhileItRolls(@ForAll("walks") Walk<State, Facts, Event, Effect> walk) {
        int frozen = Collections.frequency(walk.effects(), Notice.FREEZE) - Collections.frequency(walk.effects(), Notice.THAW);

        assertEquals(Rollout.MACHINE.nesting().isIn(walk.state(), State.ROLLING) ? 1 : 0, frozen);
        walk.coverEveryRow();
    }
}
