package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.internal.process.Daemons;
import io.javalin.http.sse.SseClient;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells open pages, by server-sent events, when to load themselves again. With no page open, it reads nothing. */
final class LiveUpdates implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveUpdates.class);
    private static final long BEAT_MS = 250;
    private static final int BEATS_PER_LOG_CHECK = 4;

    /** A page that hears nothing calls itself out of date. Writing is also how a page that has gone is noticed. */
    private static final int BEATS_PER_SIGN_OF_LIFE = 8;

    private final Snapshots snapshots;
    private final Set<SseClient> pages = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("sluice-dashboard"));
    private Overview told = Overview.EMPTY;
    private long logBytes;
    private long beats;

    LiveUpdates(Snapshots snapshots) {
        this.snapshots = snapshots;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A beat catches its own failures.
    void start() {
        timer.scheduleWithFixedDelay(this::beat, BEAT_MS, BEAT_MS, TimeUnit.MILLISECONDS);
    }

    void join(SseClient page) {
        page.keepAlive();
        page.onClose(() -> pages.remove(page));
        pages.add(page);
        // Something may have changed between the page's loading and its listening.
        page.sendEvent("tickets", "changed");
    }

    private void beat() {
        try {
            if (!pages.isEmpty()) {
                tellWhatChanged();
            }
        } catch (RuntimeException e) {
            // One that escaped would end the beats for good.
            LOG.debug("the dashboard couldn't tell a page", e);
        }
    }

    private void tellWhatChanged() {
        beats++;
        Overview now = readable();
        if (!now.equals(told)) {
            told = now;
            tell("tickets");
        } else if (beats % BEATS_PER_LOG_CHECK == 0 && logsHaveGrown(now)) {
            tell("logs");
        }
        if (beats % BEATS_PER_SIGN_OF_LIFE == 0) {
            tell("beat");
        }
    }

    /** A failure counts as a change, so that pages load again and show it. */
    private Overview readable() {
        try {
            return snapshots.current();
        } catch (RuntimeException e) {
            LOG.debug("the dashboard can't read the tickets", e);
            return Overview.EMPTY;
        }
    }

    private boolean logsHaveGrown(Overview now) {
        long before = logBytes;
        logBytes = now.jobs().stream()
                .flatMap(job -> job.logs().stream())
                .mapToLong(log -> log.toFile().length())
                .sum();
        return logBytes != before;
    }

    private void tell(String event) {
        pages.forEach(page -> page.sendEvent(event, "changed"));
    }

    @Override
    public void close() {
        timer.shutdownNow();
        pages.forEach(SseClient::close);
    }
}
