package dev.sluice.fsm.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.fsm.Decision;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Request;
import dev.sluice.fsm.Snapshot;
import dev.sluice.fsm.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SnapshotJsonTest {
    enum State {
        OPEN,
        CART,
        PAYING,
        PAID,
        LAPSED
    }

    record Order(int cents, String buyer, Optional<String> note, Waits waits) {
        Order withWaits(Waits other) {
            return new Order(cents, buyer, note, other);
        }
    }

    record CheckOut() {}

    record Charged(long number) {}

    private static final Instant NOON = Instant.parse("2030-01-07T12:00:00.000000001Z");
    private static final Request<Order, Charged, String> CHARGE = Request.<Order, String>of(
                    "charge", (order, number) -> "charge " + number)
            .cancelledBy((order, number) -> "void " + number)
            .answeredBy(Charged.class, Charged::number);

    // spotless:off
    private static final Machine<State, Order, Object, String> SHOP = Machine.<State, Order, Object, String>builder("shop", State.CART)
            .waitsIn(Order::waits, Order::withWaits)
            .nest(State.OPEN, State.CART, State.PAYING)
            .finalStates(State.PAID, State.LAPSED)
            .row("check out").from(State.CART).on(CheckOut.class).to(State.PAYING).ask(CHARGE)
            .row("paid").from(State.PAYING).onReply(CHARGE).to(State.PAID)
            .row("too slow").from(State.PAYING).after(Duration.ofMinutes(5)).to(State.LAPSED)
            .build();
    // spotless:on

    private static final SnapshotJson<State, Order> JSON = SnapshotJson.of(SHOP, Order.class);
    private static final String STORED = """
            {"machine":"shop","version":1,"state":"PAYING","facts":{"cents":250,"buyer":"b-1","note":null,"waits":\
            {"asked":1,"requests":[{"request":"charge","number":1}],\
            "timers":[{"timer":"too slow","at":"2030-01-07T12:05:00.000000001Z"}]}}}""";

    private static Snapshot<State, Order> paying() {
        Decision<State, Order, String> decision =
                SHOP.step(State.CART, new Order(250, "b-1", Optional.empty(), Waits.NONE), new CheckOut(), NOON);
        return new Snapshot<>(decision.state(), decision.facts());
    }

    @Test
    void aSnapshotIsItsMachineVersionStateAndFacts() {
        assertThat(JSON.write(paying())).isEqualTo(STORED);
        assertThat(JSON.read(STORED)).isEqualTo(paying());
    }

    @Test
    void aTimerThatWasStoredFiresAtItsDeadlineAndNoSooner() {
        Snapshot<State, Order> back = JSON.read(JSON.write(paying()));
        Instant due = NOON.plus(Duration.ofMinutes(5));

        assertThat(SHOP.wakeAt(back.facts())).contains(due);
        assertThat(SHOP.wake(back.state(), back.facts(), due.minusNanos(1))).isEmpty();
        assertThat(SHOP.wake(back.state(), back.facts(), due).orElseThrow().effects())
                .containsExactly("void 1");
    }

    @Test
    void aRequestThatWasStoredTakesItsOwnReplyAndNoOther() {
        Snapshot<State, Order> back = JSON.read(JSON.write(paying()));

        assertThat(SHOP.step(back.state(), back.facts(), new Charged(2), NOON)).isInstanceOf(Decision.Refused.class);
        assertThat(SHOP.step(back.state(), back.facts(), new Charged(1), NOON).state())
                .isEqualTo(State.PAID);
    }

    @Test
    void aFileAsAnEditorSavesItReadsAsACleanOne() {
        assertThat(JSON.read("\uFEFF " + STORED.replace(",", ",\r\n  ") + "\r\n\r\n"))
                .isEqualTo(paying());
    }

    static Stream<Arguments> badTexts() {
        return Stream.of(
                arguments("", "the text is empty"),
                arguments(" \n", "the text is empty"),
                arguments("null", "the text is no JSON object"),
                arguments("[" + STORED + "]", "the text is no JSON object"),
                arguments(STORED.substring(0, 30), "Unexpected end-of-input"),
                arguments("{machine: shop}", "bad JSON at line 1, column 2"),
                arguments(STORED + STORED, "more text follows the JSON object"),
                arguments(STORED + "\noops", "Unrecognized token 'oops'"),
                arguments("{}", "missing field 'machine'"),
                arguments("{'machine':'shop','version':1,'state':'CART'}".replace('\'', '"'), "missing field 'facts'"),
                arguments(
                        "{'machine':'shop','version':1,'state':'CART','facts':null}".replace('\'', '"'),
                        "the facts are null"),
                changed("'shop'", "'door'", "it belongs to machine 'door'"),
                changed("'shop'", "7", "'machine' must be text, not 7"),
                changed("'version':1", "'version':2", "it is version 2, and this program knows none after 1"),
                changed("'version':1", "'version':0", "it is version 0, and there is no upgrade from one before 1"),
                changed("'version':1", "'version':1.5", "'version' must be a whole number, not 1.5"),
                changed("'version':1", "'version':4294967297", "'version' must be a whole number"),
                changed("'version':1,", "", "missing field 'version'"),
                changed("'version':1", "'version':1,'mood':1", "unknown field 'mood'"),
                changed("'version':1", "'version':1,'state':'PAID'", "Duplicate field 'state'"),
                changed("'state':'PAYING',", "", "missing field 'state'"),
                changed("'PAYING'", "2", "'state' must be text, not 2"),
                changed("'PAYING'", "'SHIPPED'", "no state 'SHIPPED', only [CART, PAYING, PAID, LAPSED]"),
                changed("'PAYING'", "'OPEN'", "is never in OPEN itself"),
                changed("'PAYING'", "'PAID'", "has no request 'charge' in PAID"),
                changed("too slow", "slow", "has no timer 'slow' in PAYING"),
                changed("'cents':250,", "", "missing field 'facts.cents'"),
                changed("'buyer':'b-1',", "", "missing field 'facts.buyer'"),
                changed("'note':null,", "", "missing field 'facts.note'"),
                changed(",'number':1", "", "missing field 'facts.waits.requests[0].number'"),
                changed("250", "250,'mood':1", "unknown field 'facts.mood'"),
                changed("250", "250,'cents':1", "Duplicate field 'cents'"),
                changed("250", "null", "bad value for 'facts.cents'"),
                changed("250", "''", "bad value for 'facts.cents'"),
                changed("250", "2.5", "bad value for 'facts.cents'"),
                changed("250", "4294967297", "bad value for 'facts.cents'"),
                changed("2030-01-07", "Monday", "bad value for 'facts.waits.timers[0].at'"),
                changed("'2030-01-07T12:05:00.000000001Z'", "''", "bad value for 'facts.waits.timers[0].at'"),
                changed("'charge'", "null", "bad value for 'facts.waits.requests[0]'"),
                arguments(STORED.replaceFirst("\\{\"asked.*", "null}}"), "the facts' waits are null"));
    }

    private static Arguments changed(String from, String to, String cause) {
        return arguments(STORED.replace(from.replace('\'', '"'), to.replace('\'', '"')), cause);
    }

    @ParameterizedTest
    @MethodSource("badTexts")
    void badTextIsRefusedWithItsCause(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JSON.read(text))
                .withMessageStartingWith("can't read a snapshot of machine 'shop': ")
                .withMessageContaining(cause);
    }

    @Test
    void aPositionThatWouldBeRefusedIsNotWritten() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JSON.write(new Snapshot<>(State.PAID, paying().facts())))
                .withMessageStartingWith("can't write a snapshot of machine 'shop': ")
                .withMessageEndingWith("has no request 'charge' in PAID");
    }

    @Test
    void anOldSnapshotPassesThroughEachLaterUpgradeInTurn() {
        List<Integer> seen = new ArrayList<>();
        SnapshotJson<State, Order> third = JSON.upgradeFrom(1, stored -> {
                    seen.add(stored.get("version").intValue());
                    stored.put("state", stored.get("state").textValue().replace("CHARGING", "PAYING"));
                })
                .upgradeFrom(2, stored -> {
                    seen.add(stored.get("version").intValue());
                    ObjectNode facts = stored.withObjectProperty("facts");
                    facts.set("cents", facts.remove("price"));
                });
        String first = STORED.replace("PAYING", "CHARGING").replace("cents", "price");

        assertThat(third.read(first)).isEqualTo(paying());
        assertThat(third.read(atVersion(2).replace("cents", "price"))).isEqualTo(paying());
        assertThat(third.read(atVersion(3))).isEqualTo(paying());
        assertThat(third.write(paying())).isEqualTo(atVersion(3));
        assertThat(seen).containsExactly(1, 2, 2);
        assertThat(JSON.version()).as("the original's version").isEqualTo(1);
    }

    @Test
    void anUpgradeThatWasDroppedLeavesItsVersionRefused() {
        SnapshotJson<State, Order> json = JSON.startingAt(3)
                .upgradeFrom(3, stored -> stored.withObjectProperty("facts").put("cents", 1));

        assertThat(json.read(atVersion(3)).facts().cents()).isEqualTo(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.read(atVersion(2)))
                .withMessageEndingWith("it is version 2, and there is no upgrade from one before 3");
    }

    @Test
    void upgradesWithAGapOrARepeatAreRefusedWhenDeclared() {
        SnapshotJson<State, Order> second = JSON.upgradeFrom(1, stored -> {});

        assertThatIllegalArgumentException()
                .isThrownBy(() -> JSON.upgradeFrom(2, stored -> {}))
                .withMessage("the next upgrade must be from version 1, not 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> second.upgradeFrom(1, stored -> {}))
                .withMessage("the next upgrade must be from version 2, not 1");
        assertThatIllegalArgumentException().isThrownBy(() -> second.startingAt(5));
        assertThatIllegalArgumentException().isThrownBy(() -> JSON.startingAt(0));
    }

    @Test
    void anUpgradeThatThrowsOrBreaksTheSnapshotIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> JSON.upgradeFrom(1, stored -> stored.get("absent").deepCopy())
                                .read(STORED))
                .withMessageContaining("the upgrade from version 1 failed")
                .withRootCauseInstanceOf(NullPointerException.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        JSON.upgradeFrom(1, stored -> stored.put("cents", 1)).read(STORED))
                .withMessageContainingAll("the upgrade from version 1 failed", "unknown field 'cents'");
    }

    private static String atVersion(int version) {
        return STORED.replace("\"version\":1", "\"version\":" + version);
    }
}
