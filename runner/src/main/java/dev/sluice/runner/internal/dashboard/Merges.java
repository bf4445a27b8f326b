package dev.sluice.runner.internal.dashboard;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.internal.process.Daemons;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The merges that pages have asked for. Each has a thread of its own, since its check may outlast any request. */
final class Merges implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Merges.class);
    private static final int REQUEST_SECONDS = 20;
    private static final int CLOSING_SECONDS = 20;

    enum MergeState {
        UNDER_WAY,
        /** Merged, or in the forge's queue. */
        TAKEN,
        /** Force would get past it. */
        REFUSED,
        FAILED
    }

    /** How the latest merge of a pull request stands. */
    record MergeReport(String head, MergeState state, String text) {}

    private record Id(String project, long number) {}

    private final Sluice sluice;
    private final Runnable onChange;
    private final Map<Id, MergeReport> attempts = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-dashboard-merge"));

    Merges(Sluice sluice, Runnable onChange) {
        this.sluice = sluice;
        this.onChange = onChange;
    }

    Optional<MergeReport> latest(String project, PullRequest pr) {
        return Optional.ofNullable(attempts.get(new Id(project, pr.number())));
    }

    boolean isUnderWay() {
        return attempts.values().stream().anyMatch(attempt -> attempt.state() == MergeState.UNDER_WAY);
    }

    /** Returns when the merge has ended or has begun to wait. A second click joins the first. */
    MergeReport merge(TicketStatus ticket, long number, String head, boolean force) {
        Id id = new Id(ticket.project(), number);
        MergeReport begun = new MergeReport(head, MergeState.UNDER_WAY, "Merging pull request " + number + ".");
        synchronized (this) {
            MergeReport earlier = attempts.get(id);
            if (!force && earlier != null && earlier.state() == MergeState.UNDER_WAY) {
                return earlier;
            }
            attempts.put(id, begun);
        }
        CompletableFuture<MergeReport> firstWord = new CompletableFuture<>();
        Consumer<MergeReport> tell = attempt -> {
            attempts.put(id, attempt);
            onChange.run();
            firstWord.complete(attempt);
        };
        MergeOptions options = MergeOptions.builder()
                .head(head)
                .force(force)
                .progress(step -> tell.accept(new MergeReport(head, MergeState.UNDER_WAY, step)))
                .build();
        threads.execute(() -> tell.accept(outcome(ticket, number, head, options)));
        return firstWord
                .completeOnTimeout(begun, REQUEST_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private MergeReport outcome(TicketStatus ticket, long number, String head, MergeOptions options) {
        try {
            boolean merged =
                    sluice.merge(ticket.project(), ticket.key(), options).state() == PullRequest.State.MERGED;
            return new MergeReport(
                    head,
                    MergeState.TAKEN,
                    merged
                            ? "Merged pull request " + number + "."
                            : "Put pull request " + number + " in the merge queue.");
        } catch (SluiceException e) {
            LOG.warn(
                    "A merge that was asked for on the dashboard failed: {}",
                    Format.line(String.valueOf(e.getMessage()), 500));
            MergeState state = e instanceof MergeRefusedException ? MergeState.REFUSED : MergeState.FAILED;
            return new MergeReport(head, state, String.valueOf(e.getMessage()));
        } catch (Throwable e) {
            LOG.error("the dashboard failed to merge pull request {}", number, e);
            return new MergeReport(head, MergeState.FAILED, "the merge failed. Sluice's log says why.");
        }
    }

    /** Gives up the merges that still wait, which ends their checks. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            if (!threads.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("A merge was still under way when the dashboard closed");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
