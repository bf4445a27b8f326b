package dev.sluice.runner.internal.display;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.runner.UsageException;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinceTest {
    private static final Instant NOW = Instant.parse("2026-03-10T07:00:00Z");
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource({
        "24h, 2026-03-09T07:00:00Z",
        "' 1H  30 Mins ', 2026-03-10T05:30:00Z",
        "1.5d, 2026-03-08T19:00:00Z",
        "2 weeks ago, 2026-02-24T07:00:00Z",
        "999999w, 1970-01-01T00:00:00Z",
        "All, 1970-01-01T00:00:00Z",
        "today, 2026-03-10T00:00:00Z",
        "Yesterday, 2026-03-09T00:00:00Z",
        "2026/3/1, 2026-03-01T00:00:00Z",
        "7:30, 2026-03-10T06:30:00Z",
        "18:00, 2026-03-09T17:00:00Z",
        "yesterday 6:00 UTC, 2026-03-09T06:00:00Z",
        "2026-03-01 18:00, 2026-03-01T17:00:00Z",
        "2026-03-01T18:00:05.250Z, 2026-03-01T18:00:05.250Z",
        "2026-03-01T18:00:00-05:00, 2026-03-01T23:00:00Z"
    })
    void reads(String typed, Instant start) {
        assertThat(Since.parse(typed, NOW, BERLIN)).isEqualTo(start);
    }

    @ParameterizedTest
    @CsvSource({
        "'', is no period",
        "24, is no period",
        "-1h, is no period",
        "2 months, is no period",
        "03/01/2026, is no period",
        "2026-02-30, no such date",
        "25:00, no such date or time",
        "2026-03-11, in the future"
    })
    void refuses(String typed, String reason) {
        assertThatThrownBy(() -> Since.parse(typed, NOW, BERLIN))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(reason);
    }
}
