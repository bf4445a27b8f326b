package dev.sluice.fsm.jqwik;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Vending;
import dev.sluice.fsm.Vending.Button;
import dev.sluice.fsm.Vending.Coin;
import dev.sluice.fsm.Vending.Input;
import dev.sluice.fsm.Vending.State;
import dev.sluice.fsm.check.Environment;
import java.util.Collections;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

class WalksTest {
    private final Machine<State, Integer, Input, String> vending = Vending.machine();

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> walks() {
        return Walks.of(vending, 0).over(Arbitraries.of(Vending.inputs()));
    }

    @Property(seed = "1", tries = 100)
    void aWalkHoldsOnlyEventsThatTheMachineTakes(@ForAll("walks") Walk<State, Integer, Input, String> walk) {
        State state = State.IDLE;
        int credit = 0;
        for (Input event : walk.events()) {
            var decision = vending.step(state, credit, event);
            assertThat(decision).isInstanceOf(Decision.Taken.class);
            state = decision.state();
            credit = decision.facts();
        }
        assertThat(walk.state()).isEqualTo(state);
        assertThat(walk.facts()).isEqualTo(credit);
        walk.always("no debt", (at, left) -> left >= 0).coverEveryRow();
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> toppedUp() {
        Function<Integer, Input> topUp = credit -> new Coin(5 - credit);
        return Walks.of(vending, 1)
                .withRefusals()
                .maxLength(3)
                .overFacts(Arbitraries.of(topUp, credit -> Button.POURED));
    }

    @Property(seed = "1", tries = 30)
    void eventsCanDependOnTheFactsAndRefusalsCanBeKept(@ForAll("toppedUp") Walk<State, Integer, Input, String> walk) {
        assertThat(walk.moves()).hasSizeLessThanOrEqualTo(3);
        assertThat(walk.rows()).hasSize(walk.events().size() - Collections.frequency(walk.events(), Button.POURED));
        assertThat(walk.facts()).isEqualTo(walk.rows().isEmpty() ? 1 : 5);
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> careless() {
        return Walks.of(vending.withoutGuard("enough credit"), 0).through(Environment.of(Vending.inputs()));
    }

    @Property(seed = "1")
    @AddLifecycleHook(ShrunkToTwoEvents.class)
    void aBrokenInvariantShrinksToTheFewestEvents(@ForAll("careless") Walk<State, Integer, Input, String> walk) {
        walk.always("no debt", (state, credit) -> credit >= 0);
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> throwing() {
        return Walks.of(vending, 0)
                .overFacts(Arbitraries.of(credit -> new Coin(1), credit -> new Coin(1 / (credit - 2))));
    }

    @Property(seed = "1")
    @AddLifecycleHook(Threw.class)
    void anExceptionOnTheWayFailsTheProperty(@ForAll("throwing") Walk<State, Integer, Input, String> walk) {
        walk.always("no debt", (state, credit) -> credit >= -9);
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> thirsty() {
        return Walks.of(vending, 0).over(Arbitraries.of(new Coin(3), Button.POUR, Button.POURED));
    }

    @Property(seed = "1", tries = 30)
    @AddLifecycleHook(MissedARow.class)
    void rowsThatNoWalkTookAreNamed(@ForAll("thirsty") Walk<State, Integer, Input, String> walk) {
        walk.coverEveryRow("scrap");
    }

    /** Turns a property that must fail in a certain way into one that passes. */
    private abstract static class ExpectedFailure implements AroundPropertyHook {
        abstract void check(Throwable thrown);

        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
                throws Throwable {
            PropertyExecutionResult result = property.execute();
            check(result.throwable().orElseThrow(() -> new AssertionError("the property should have failed")));
            return result.mapToSuccessful();
        }

        /** Outside jqwik's own hook, which checks coverage. */
        @Override
        public int aroundPropertyProximity() {
            return -90;
        }
    }

    private static final class ShrunkToTwoEvents extends ExpectedFailure {
        @Override
        void check(Throwable thrown) {
            assertThat(thrown).hasMessage("""
                    'no debt' is broken by:
                    1. Coin[value=1] => 'pay' to PAID
                    2. POUR => 'pour' to POURING / [cup, drink]""");
        }
    }

    private static final class Threw extends ExpectedFailure {
        @Override
        void check(Throwable thrown) {
            assertThat(thrown).isInstanceOf(ArithmeticException.class);
        }
    }

    private static final class MissedARow extends ExpectedFailure {
        @Override
        void check(Throwable thrown) {
            assertThat(thrown).hasMessage("no walk took these rows: refund");
        }
    }
}
