package dev.sluice.fsm;

import static dev.sluice.fsm.Courier.NOON;
import static dev.sluice.fsm.PartTest.State.DONE;
import static dev.sluice.fsm.PartTest.State.FETCH;
import static dev.sluice.fsm.PartTest.State.STORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PartTest {
    enum State {
        FETCH,
        STORE,
        DONE
    }

    record Facts(int fetches, int stores, Waits waits) {
        Facts withFetches(int n) {
            return new Facts(n, stores, waits);
        }

        Facts withStores(int n) {
            return new Facts(fetches, n, waits);
        }
    }

    record Answer(long number) {}

    // spotless:off
    /** Tries a call in one state, each time for longer. Its facts are the number of tries. */
    private static Part<State, Integer, Object, String> tries(String name, State state, State next) {
        var call = Request.<Integer, String>of(name, (tries, number) -> name + " try " + tries)
                .cancelledBy((tries, number) -> "abandon try " + tries)
                .answeredBy(Answer.class, Answer::number);
        Timer<Integer> patience = Timer.of(name + " patience", tries -> Duration.ofSeconds(tries));
        return machine -> machine
                .onEntry(state).update((tries, event) -> tries + 1).ask(call).start(patience)
                .row("answered").from(state).onReply(call).to(next).emit(Emit.onFacts("report", tries -> tries + " tries"))
                .row("retry").from(state).after(patience).when(Guard.onFacts("tries left", tries -> tries < 2)).to(state);
    }

    private static MachineBuilder<State, Facts, Object, String> copier() {
        return Machine.<State, Facts, Object, String>builder("copier", FETCH)
                .waitsIn(Facts::waits, (facts, waits) -> new Facts(facts.fetches(), facts.stores(), waits))
                .part(tries("fetch", FETCH, STORE), Facts::fetches, Facts::withFetches);
    }
    // spotless:on

    @Test
    void eachUseOfAPartWorksOnItsOwnField() {
        var machine = copier().part(tries("store", STORE, DONE), Facts::stores, Facts::withStores)
                .build();

        var first = machine.start(new Facts(0, 0, Waits.NONE), NOON);
        var second = machine.fire(FETCH, first.facts(), "fetch patience", NOON);
        var storing = machine.step(FETCH, second.facts(), new Answer(2), NOON);

        assertThat(second.effects()).containsExactly("abandon try 1", "fetch try 2");
        assertThat(machine.wakeAt(second.facts())).contains(NOON.plusSeconds(2));
        assertThat(machine.fire(FETCH, second.facts(), "fetch patience", NOON).row())
                .isEqualTo("(fetch patience lapsed)");
        assertThat(storing.effects()).containsExactly("2 tries", "store try 1");
        assertThat(storing.facts()).extracting(Facts::fetches, Facts::stores).containsExactly(2, 1);
    }

    @Test
    void aPartMayHoldParts() {
        Part<State, Integer, Object, String> doubled =
                machine -> machine.part(tries("store", STORE, DONE), n -> n / 2, (n, half) -> half * 2)
                        .finalStates(DONE);
        var machine = copier().part(doubled, Facts::stores, Facts::withStores).build();

        var storing = machine.step(
                FETCH, machine.start(new Facts(0, 4, Waits.NONE), NOON).facts(), new Answer(1), NOON);

        assertThat(storing.facts().stores()).isEqualTo(6);
        assertThat(storing.effects()).endsWith("store try 3");
        assertThat(machine.finalStates()).containsExactly(DONE);
    }

    @Test
    void twoUsesNeedDifferentNamesForTheirWaits() {
        assertThatThrownBy(copier().part(tries("fetch", STORE, DONE), Facts::stores, Facts::withStores)::build)
                .hasMessageContaining(
                        "different requests or timers are named 'fetch', in the entry to FETCH and the entry to STORE");
    }

    @Test
    void partsMayShareARequestUnlessItsCancellationWouldReadEitherField() {
        var ping = Request.<Integer, String>of("ping", (n, number) -> "ping " + n);
        var machine = pinging(ping.answeredBy(Answer.class, Answer::number)).build();

        var first = machine.start(new Facts(5, 7, Waits.NONE), NOON);

        assertThat(first.effects()).containsExactly("ping 5");
        assertThat(machine.step(FETCH, first.facts(), new Answer(1)).effects()).containsExactly("ping 7");
        assertThatThrownBy(pinging(ping.cancelledBy((n, number) -> "").answeredBy(Answer.class, Answer::number))::build)
                .hasMessageContaining("ask request 'ping' over different fields of the facts");
    }

    // spotless:off
    private static MachineBuilder<State, Facts, Object, String> pinging(Request<Integer, Answer, String> ping) {
        return Machine.<State, Facts, Object, String>builder("pinger", FETCH)
                .waitsIn(Facts::waits, (facts, waits) -> new Facts(facts.fetches(), facts.stores(), waits))
                .part(part -> part.onEntry(FETCH).ask(ping).row("pong").from(FETCH).onReply(ping).to(STORE), Facts::fetches, Facts::withFetches)
                .part(part -> part.onEntry(STORE).ask(ping).row("pong").from(STORE).onReply(ping).to(DONE), Facts::stores, Facts::withStores);
    }
    // spotless:on

    @Test
    void oneGuardOverTwoFieldsHidesNothing() {
        Guard<Integer, Object> used = Guard.onFacts("used", n -> n > 0);
        var machine = copier().part(
                        part -> part.row("fetched")
                                .from(STORE)
                                .on("end")
                                .when(used)
                                .stay(),
                        Facts::fetches,
                        Facts::withFetches)
                .part(
                        part -> part.row("stored")
                                .from(STORE)
                                .on("end")
                                .when(used)
                                .to(DONE),
                        Facts::stores,
                        Facts::withStores)
                .build();

        assertThat(machine.step(STORE, new Facts(0, 1, Waits.NONE), "end", NOON).state())
                .isEqualTo(DONE);
    }
}
