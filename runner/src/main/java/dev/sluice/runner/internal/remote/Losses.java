package dev.sluice.runner.internal.remote;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives up the jobs of workers that stay out of touch. Silence counts only while another worker could take over. That shows
 * that the server is up, and a retry could otherwise gain nothing over waiting for work that was paid for.
 */
record Losses(Duration timeout) {
    private static final Logger LOG = LoggerFactory.getLogger(Losses.class);
    /** No one gap between two looks, such as a night without an engine, may count for more than this share. */
    private static final int FEWEST_LOOKS = 4;

    /** Returns whether the job is over. */
    boolean review(PlacedJob placed, WorkerLink link, boolean anotherCouldRunIt) {
        Optional<String> silence = link.outOfTouch(placed).filter(any -> anotherCouldRunIt && !placed.isEnding());
        if (silence.isEmpty()) {
            placed.endSilence();
        }
        silence.filter(any ->
                        placed.countSilence(timeout.dividedBy(FEWEST_LOOKS)).compareTo(timeout) >= 0)
                .or(() -> link.delay(placed).filter(any -> wasStoppedLongAgo(placed)))
                .ifPresent(reason -> {
                    LOG.warn(
                            "{}: job {} is given up, since {}",
                            placed.placement.key(),
                            placed.job.id().number(),
                            reason);
                    placed.giveUp("the job was given up, since " + reason);
                    link.withdraw(placed);
                });
        return placed.isOver();
    }

    private boolean wasStoppedLongAgo(PlacedJob placed) {
        return placed.stopAskedAt()
                .read()
                .filter(time -> Duration.between(time, Instant.now()).abs().compareTo(timeout) >= 0)
                .isPresent();
    }
}
