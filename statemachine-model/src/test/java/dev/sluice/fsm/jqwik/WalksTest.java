package dev.sluice.fsm.jqwik;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Guard;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Vending;
import dev.sluice.fsm.Vending.Button;
import dev.sluice.fsm.Vending.Coin;
import dev.sluice.fsm.Vending.Input;
import dev.sluice.fsm.Vending.State;
import dev.sluice.fsm.check.Environment;
import dev.sluice.fsm.check.Quoting;
import dev.sluice.fsm.check.Step;
import java.util.Collections;
import java.util.List;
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

    @Provide
    Arbitrary<Walk<Quoting.State, Quoting.Facts, Quoting.Input, String>> shopping() {
        return Walks.of(Quoting.machine(Quoting.PRICE), Quoting.Facts.INITIAL)
                .answering(Quoting.PRICE, Quoting::prices)
                .over(Arbitraries.of(Quoting.CHOICES));
    }

    @Property(seed = "1", tries = 50)
    void aWalkStartsTheMachineFiresItsTimersAndAnswersItsRequests(
            @ForAll("shopping") Walk<Quoting.State, Quoting.Facts, Quoting.Input, String> walk) {
        walk.always("quotes the choice", Quoting::quotesTheChoice).coverEveryRow();

        assertThat(walk.effects()).startsWith("welcome");
        assertThat(walk.moves().get(0).kind()).isEqualTo(Step.Kind.START);
        assertThatThrownBy(walk.moves().get(0)::event).hasMessageContaining("has no event");
        int timeouts = Collections.frequency(walk.rows(), "give up");
        assertThat(walk.moves()).filteredOn(move -> move.timer().isPresent()).hasSize(timeouts);
        assertThat(walk.events()).hasSize(walk.rows().size() - timeouts);
    }

    private static Walks<Quoting.State, Quoting.Facts, Quoting.Input, String> gullible() {
        return Walks.of(Quoting.machine(Quoting.ANY_PRICE), Quoting.Facts.INITIAL)
                .alwaysAnswering(Quoting.ANY_PRICE, Quoting::prices);
    }

    @Provide
    Arbitrary<Walk<Quoting.State, Quoting.Facts, Quoting.Input, String>> gullibleOverEvents() {
        return gullible().over(Arbitraries.of(Quoting.CHOICES));
    }

    @Property(seed = "1")
    @AddLifecycleHook(ShrunkToALateReply.class)
    void aLateReplyIsFoundAndShrunk(
            @ForAll("gullibleOverEvents") Walk<Quoting.State, Quoting.Facts, Quoting.Input, String> walk) {
        walk.always("quotes the choice", Quoting::quotesTheChoice);
    }

    @Provide
    Arbitrary<Walk<Quoting.State, Quoting.Facts, Quoting.Input, String>> gullibleInAnEnvironment() {
        return gullible().through(Environment.of(Quoting.CHOICES));
    }

    @Property(seed = "1")
    @AddLifecycleHook(ShrunkToALateReply.class)
    void aLateReplyIsFoundAndShrunkInAnEnvironment(
            @ForAll("gullibleInAnEnvironment") Walk<Quoting.State, Quoting.Facts, Quoting.Input, String> walk) {
        walk.always("quotes the choice", Quoting::quotesTheChoice);
    }

    /** It leaves IDLE at once. Two rows are named "next", and with a credit of 1 it never settles. */
    private static Walks<State, Integer, Input, String> restless(int credit) {
        var machine = Vending.builder()
                .finalStates(State.SCRAPPED)
                .row("wake")
                .from(State.IDLE)
                .eventless()
                .to(State.PAID)
                .row("doze")
                .from(State.PAID)
                .eventless()
                .when(Guard.onFacts("has credit", left -> left > 0))
                .to(State.IDLE)
                .row("next")
                .from(State.PAID)
                .on(Button.POUR)
                .to(State.POURING)
                .row("next")
                .from(State.POURING)
                .on(Button.SCRAP)
                .to(State.SCRAPPED)
                .build();
        return Walks.of(machine, credit);
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> settling() {
        return restless(0).over(Arbitraries.just(Button.POUR));
    }

    @Property(seed = "1", tries = 10)
    @AddLifecycleHook(MissedANamesake.class)
    void eventlessRowsCountAndNamesakesCountApart(@ForAll("settling") Walk<State, Integer, Input, String> walk) {
        assertThat(walk.rows()).isIn(List.of("wake"), List.of("wake", "next"));
        walk.always("settled", (state, credit) -> state != State.IDLE).coverEveryRow("doze");
    }

    @Provide
    Arbitrary<Walk<State, Integer, Input, String>> neverSettling() {
        return restless(1).over(Arbitraries.just(Button.POUR));
    }

    @Property(seed = "1", tries = 3)
    void aStartThatNeverSettlesIsThrownToTheProperty(
            @ForAll("neverSettling") Walk<State, Integer, Input, String> walk) {
        assertThatThrownBy(walk::state).hasMessageContaining("never settles");
        assertThat(walk).asString().startsWith("1. the start => threw");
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

    private static final class ShrunkToALateReply extends ExpectedFailure {
        @Override
        void check(Throwable thrown) {
            assertThat(thrown.getMessage().lines()).hasSizeLessThanOrEqualTo(8);
            assertThat(thrown.getMessage())
                    .containsSubsequence(
                            "1. the start => '(start)' / [welcome]",
                            "3. give up is due => 'give up' to BROWSING",
                            "'quote' to QUOTED");
        }
    }

    private static final class MissedANamesake extends ExpectedFailure {
        @Override
        void check(Throwable thrown) {
            assertThat(thrown).hasMessage("no walk took these rows: next (in POURING)");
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
