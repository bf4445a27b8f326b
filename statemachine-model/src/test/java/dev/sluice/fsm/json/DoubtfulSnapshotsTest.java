package dev.sluice.fsm.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fsm.Courier;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What could be written or read only by guessing is refused. */
class DoubtfulSnapshotsTest {
    private enum Only {
        ONE
    }

    @SuppressWarnings("ArrayRecordComponent") // Users' facts may have one.
    record Hashed(byte[] hash, Map<String, Object> variables) {}

    record Ranked(SortedSet<Integer> scores) {}

    private static <F> String write(Class<F> type, F facts) {
        var machine =
                Machine.<Only, F, Object, Object>builder("store", Only.ONE).build();
        return SnapshotJson.of(machine, type).write(new Snapshot<>(Only.ONE, facts));
    }

    @Test
    void anArrayExcusesNoOtherField() {
        assertThat(write(Hashed.class, new Hashed(new byte[] {1}, Map.of("n", 1))))
                .contains("AQ==");
        assertThatThrownBy(() -> write(Hashed.class, new Hashed(new byte[] {1}, Map.of("n", 1L))))
                .hasMessageContaining("aren't equal");
    }

    @Test
    void aNumberTooLargeForItsByteIsRefused() {
        record Level(byte plain, Byte boxed) {}
        var json = SnapshotJson.of(
                Machine.<Only, Level, Object, Object>builder("store", Only.ONE).build(), Level.class);
        var extremes = new Snapshot<>(Only.ONE, new Level((byte) 127, (byte) -128));
        String stored = json.write(extremes);

        assertThat(json.read(stored)).isEqualTo(extremes);
        assertThatThrownBy(() -> json.read(stored.replace("127", "128"))).hasMessageContaining("'facts.plain'");
        assertThatThrownBy(() -> json.read(stored.replace("-128", "200"))).hasMessageContaining("'facts.boxed'");
    }

    @Test
    void aComparatorWouldBeLost() {
        assertThatThrownBy(() -> write(Ranked.class, new Ranked(new TreeSet<>(Comparator.reverseOrder()))))
                .hasMessageContaining("aren't equal");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"2030-01-01T13:00:00Z\" | 1893502800000 | a time must be ISO text",
                "\"asked\":1 | \"asked\":0 | would be used again",
                "ask again | give up | the waits hold 'give up' twice",
                "\"route\" | 1.50 | bad value for 'facts.waits.requests[0].request'"
            })
    void waitsThatAnUpgradeGotWrongAreRefused(String right, String wrong, String cause) {
        var json = SnapshotJson.of(Courier.MACHINE, Courier.Facts.class);
        var out = Courier.MACHINE.step(Courier.State.HOME, Courier.Facts.NONE, "go", Courier.NOON);
        String stored = json.write(new Snapshot<>(out.state(), out.facts()));

        assertThatThrownBy(() -> json.read(stored.replace(right, wrong))).hasMessageContaining(cause);
    }
}
