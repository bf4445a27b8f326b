package dev.sluice.simulators;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps one request waiting until the test lets it go. Closing releases it. */
public final class Hold implements AutoCloseable {
    private final CountDownLatch arrived = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch applied = new CountDownLatch(1);

    Hold() {}

    public boolean hasArrived() {
        return arrived.getCount() == 0;
    }

    /** Waits until the request is being held. */
    public void awaitArrival() {
        await(arrived, "no request arrived to be held");
    }

    /** Lets the request go and, if it has arrived, waits until the simulator has acted on it. */
    public void release() {
        released.countDown();
        if (hasArrived()) {
            await(applied, "the held request was never handled");
        }
    }

    @Override
    public void close() {
        release();
    }

    void block() throws InterruptedException {
        arrived.countDown();
        released.await();
    }

    void markApplied() {
        applied.countDown();
    }

    private static void await(CountDownLatch latch, String complaint) {
        try {
            if (!latch.await(60, TimeUnit.SECONDS)) {
                throw new AssertionError(complaint);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(complaint, e);
        }
    }
}
