package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives up the jobs of workers that stay out of touch. Silence counts only while another worker could take over, which also
 * shows that the server is up, or once the job is to stop. Otherwise, nothing is gained by not waiting for paid work.
 */
record Losses(Duration timeout) {
    private static final Logger LOG = LoggerFactory.getLogger(Losses.class);
    /** No one gap between two looks, such as a night without an engine, may count for more than this share. */
    private static final int FEWEST_LOOKS = 4;

    /** Returns whether the job is over. */
    boolean review(PlacedJob placed, WorkerLink link, boolean anotherCouldRunIt) {
        boolean stops = placed.isAskedToStop();
        // A worker that refuses this engine is alive, and its job may be too.
        Optional<String> silence = (stops
                        ? link.delay(placed)
                        : link.outOfTouch(placed).filter(any -> anotherCouldRunIt && !link.isRefusing()))
                .filter(any -> !placed.isEnding() && !placed.isOver());
        if (silence.isEmpty()) {
            placed.endSilence();
        } else if (placed.countSilence(timeout.dividedBy(FEWEST_LOOKS)).compareTo(timeout) >= 0
                && (withdrawLaunch(placed, link) || stops)) {
            LOG.warn(
                    "{}: job {} is given up, since {}",
                    placed.placement.key(),
                    placed.job.id().number(),
                    silence.get());
            placed.giveUp("the job was given up, since " + silence.get());
        }
        return placed.isOver();
    }

    /** A worker that died just before the launch would otherwise make it when it is back, after the retry. */
    private static boolean withdrawLaunch(PlacedJob placed, WorkerLink link) {
        try {
            link.api.withdraw(new WorkerStep.Attend(placed.token()));
            return true;
        } catch (ServiceException e) {
            LOG.debug("the launch of {} couldn't be withdrawn", placed.job.id(), e);
            return false;
        }
    }
}
