package dev.sluice.fsm.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The kinds of facts that a snapshot can hold. */
class StoredFactsTest {
    enum State {
        ON
    }

    private static <F> Machine<State, F, String, String> machine() {
        return Machine.<State, F, String, String>builder("any", State.ON)
                .row("stay")
                .from(State.ON)
                .on(String.class)
                .stay()
                .build();
    }

    private static <F> SnapshotJson<State, F> json(Class<F> type) {
        return SnapshotJson.of(machine(), type);
    }

    private static <F> String write(SnapshotJson<State, F> json, F facts) {
        return json.write(new Snapshot<>(State.ON, facts));
    }

    private static <F> void assertComesBack(SnapshotJson<State, F> json, F facts) {
        String text = write(json, facts);

        assertThat(json.read(text).facts()).isEqualTo(facts);
        assertThat(json.upgradeFrom(1, stored -> {}).read(text).facts()).isEqualTo(facts);
    }

    @Test
    void factsMayBeOnePlainValue() {
        assertComesBack(json(Integer.class), 7);
        assertComesBack(json(String.class), "");
        assertComesBack(json(String.class), "a \"b\"\r\n☕");
        assertComesBack(json(State.class), State.ON);
        assertComesBack(json(Nothing.class), new Nothing());
    }

    record Nothing() {}

    record Box<T>(T held) {}

    @Test
    void factsMayBeGeneric() {
        assertComesBack(
                SnapshotJson.of(machine(), new TypeReference<Map<LocalDate, Box<List<Long>>>>() {}),
                Map.of(LocalDate.of(2030, 1, 7), new Box<>(List.of(1L))));
    }

    @Test
    void factsMayBeAnOptionalEvenIfEmpty() {
        SnapshotJson<State, Optional<String>> json = SnapshotJson.of(machine(), new TypeReference<>() {});

        assertComesBack(json, Optional.of("a"));
        assertComesBack(json, Optional.empty());
    }

    record Numbers(long whole, BigInteger huge, BigDecimal exact, double wide, float narrow, OptionalInt some) {}

    @Test
    void awkwardNumbersKeepEveryDigit() {
        for (String exact : List.of("1.10", "0.1", "1E+3", "100", "0E-10", "1E+400", "0.12345678901234567890123")) {
            for (double wide : List.of(-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 12_345_678.0)) {
                assertComesBack(
                        json(Numbers.class),
                        new Numbers(
                                Long.MAX_VALUE,
                                BigInteger.TEN.pow(30),
                                new BigDecimal(exact),
                                wide,
                                (float) wide,
                                OptionalInt.empty()));
            }
        }
    }

    private static final SnapshotJson<State, Numbers> NUMBERS = json(Numbers.class);

    @Property(seed = "1", tries = 300)
    void anyNumbersKeepEveryDigit(@ForAll long bits, @ForAll BigInteger digits, @ForAll byte scale) {
        assertComesBack(
                NUMBERS,
                new Numbers(
                        bits,
                        digits,
                        new BigDecimal(digits, scale),
                        Double.longBitsToDouble(bits),
                        Float.intBitsToFloat((int) bits),
                        OptionalInt.of(scale)));
    }

    record Times(Instant at, Duration delay, OffsetDateTime offset, ZonedDateTime zoned) {}

    @Test
    void timesAreIsoTextAndKeepTheirNanosecondsAndZones() {
        ZonedDateTime zoned = ZonedDateTime.parse("2030-01-07T12:00:00.000000001+01:00[Europe/Paris]");
        Times times = new Times(zoned.toInstant(), Duration.ofNanos(1), zoned.toOffsetDateTime(), zoned);

        assertThat(write(json(Times.class), times))
                .contains("\"2030-01-07T11:00:00.000000001Z\"", "\"PT0.000000001S\"");
        assertComesBack(json(Times.class), times);
        assertComesBack(json(Instant.class), Instant.MAX);
    }

    record Bill(int cents, boolean isSent) {
        public boolean isFree() {
            return cents == 0;
        }

        public String getLabel() {
            return cents + "c";
        }
    }

    @Test
    void aRecordsHelpersAreNotStored() {
        assertThat(write(json(Bill.class), new Bill(1, true))).endsWith("\"facts\":{\"cents\":1,\"isSent\":true}}");
    }

    @Test
    void aSetKeepsItsOrder() {
        SnapshotJson<State, Set<String>> json = SnapshotJson.of(machine(), new TypeReference<>() {});

        assertThat(json.read(write(json, new LinkedHashSet<>(List.of("c", "a", "b"))))
                        .facts())
                .containsExactly("c", "a", "b");
    }

    @Test
    void factsWithNoEqualityAreStillWritten() {
        assertThat(json(int[].class)
                        .read(write(json(int[].class), new int[] {1, 2}))
                        .facts())
                .containsExactly(1, 2);
    }

    @Test
    void factsThatWouldComeBackChangedAreNotWritten() {
        SnapshotJson<State, Map<String, Object>> json = SnapshotJson.of(machine(), new TypeReference<>() {});

        assertComesBack(json, Map.of("count", 1, "share", 0.5));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(json, Map.of("since", Instant.EPOCH)))
                .withMessageContaining("aren't equal");
    }

    sealed interface Payment {}

    record Cash(int cents) implements Payment {}

    record Till(Payment last) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Cash.class, name = "cash"))
    interface NamedPayment {}

    @Test
    void aTypeThatCannotBeReadIsNotWrittenUntilAModuleExplainsIt() {
        SnapshotJson<State, Till> plain = json(Till.class);
        Module names = new SimpleModule().setMixInAnnotation(Payment.class, NamedPayment.class);
        Till till = new Till(new Cash(5));

        assertComesBack(plain.with(names), till);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(plain, till))
                .withMessageContainingAll("'facts.last'", "Payment, for which Jackson needs annotations or a module");
    }
}
