package dev.sluice.runner.internal.engine.observe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PollTimerTest {
    private final PollTimer timer = new PollTimer(Duration.ofSeconds(30));
    private Instant now = Instant.parse("2026-03-01T10:00:00Z");

    @BeforeEach
    void pollOnce() {
        assertThat(polls()).isTrue();
    }

    @Test
    void newsEveryTwoSecondsIsFollowedUpOncePerGap() {
        int polls = 0;
        for (int second = 0; second < 3600; second += 2) {
            now = now.plusSeconds(2);
            timer.onNews();
            polls += polls() ? 1 : 0;
        }

        assertThat(polls).isBetween(360, 360 + PollTimer.AT_ONCE);
    }

    @Test
    void newsThatHadToWaitIsFollowedUpOnce() {
        flood();

        now = now.plus(PollTimer.GAP);
        assertThat(polls()).isTrue();
        now = now.plus(PollTimer.GAP);
        assertThat(polls()).isFalse();
    }

    @Test
    void aQuietTimeAClockThatIsPutBackOrWorkThatStartsLetsNewsThroughAgain() {
        flood();
        now = now.plusSeconds(60);
        assertThat(polls()).isTrue();
        flood();
        now = now.minusSeconds(3600);
        assertThat(polls()).isTrue();
        flood();

        timer.resetThrottle();
        flood();
    }

    @Test
    void askingNeverWaitsAndCostsNewsNothing() {
        flood();
        for (int i = 0; i < 20; i++) {
            timer.onNews();
            timer.ask();
            assertThat(polls()).isTrue();
        }

        timer.onNews();
        now = now.plus(PollTimer.GAP);
        assertThat(polls()).isTrue();
    }

    /** Sends news until some has to wait. */
    private void flood() {
        for (int i = 0; i <= PollTimer.AT_ONCE; i++) {
            timer.onNews();
            assertThat(polls()).isEqualTo(i < PollTimer.AT_ONCE);
        }
    }

    private boolean polls() {
        boolean due = timer.isDue(now);
        if (due) {
            timer.done(now);
        }
        return due;
    }
}
