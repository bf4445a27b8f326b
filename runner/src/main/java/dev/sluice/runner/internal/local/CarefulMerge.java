package dev.sluice.runner.internal.local;

import dev.sluice.port.Check;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.local.CheckFolder.Result;
import dev.sluice.runner.internal.local.CheckFolder.Subject;
import dev.sluice.runner.internal.store.schema.tables.records.LocalPullRecord;
import dev.sluice.workflow.internal.Prose;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** One merge by a person, of a head that was reviewed, and whose check passes on the base that it joins. */
final class CarefulMerge {
    private static final int MOST_CHECKS = 3;
    private static final int OUTPUT_LINES = 30;
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    /** {@code PENDING} if the pull request changed first. */
    private record CheckOutcome(Check.State state, String failure) {}

    private final Pulls pulls;
    private final Repository repository;
    private final Optional<Checks> checks;
    private final MergeRules rules;
    private final long number;
    private final MergeOptions options;
    private Optional<String> head;

    CarefulMerge(
            Pulls pulls,
            Repository repository,
            Optional<Checks> checks,
            MergeRules rules,
            long number,
            MergeOptions options) {
        this.pulls = pulls;
        this.repository = repository;
        this.checks = checks;
        this.rules = rules;
        this.number = number;
        this.options = options;
        this.head = options.head();
    }

    /** What a merge would be refused for, going by the stored row and results. */
    Optional<String> knownObjection(LocalPullRecord pull) {
        return rules.knownObjection()
                .apply(PullTable.show(pull).build())
                .or(() -> checks.filter(ci -> ci.hasFailedAlone(pull.getHead()) && headsCheckCounts(pull))
                        .map(ci -> "its check fails"));
    }

    LocalPullRecord run(String message) {
        if (checks.isEmpty()) {
            return undisturbed(() -> pulls.merge(number, message, this::approve));
        }
        Checks ci = checks.get();
        LocalPullRecord pull = fresh();
        if (!PullTable.isOpen(pull)) {
            return pull;
        }
        if (!pull.getConflicting() && headsCheckCounts(pull)) {
            // Outside the line of merges, so that a check that hangs holds up no other.
            checkHead(ci, pull);
        }
        if (ci.isCheckingAMerge()) {
            options.progress().accept("Waiting for another merge to end.");
        }
        return pulls.inLineOfMerges(() -> checkAndLand(ci, message));
    }

    private LocalPullRecord checkAndLand(Checks ci, String message) {
        LocalPullRecord pull = fresh();
        for (int round = 0; PullTable.isOpen(pull); round++) {
            if (round == MOST_CHECKS) {
                throw refusal("the base moved during each of " + MOST_CHECKS + " checks");
            }
            String baseTip = pull.getBaseTip();
            String commit = repository.squash(baseTip, pull.getHead(), message);
            CheckOutcome verdict = headsCheckCounts(pull) ? checkHead(ci, pull) : checkMerged(ci, pull, commit);
            pull = verdict.state() == Check.State.PASSED
                    ? undisturbed(() -> pulls.land(number, baseTip, commit, this::approve))
                    : fresh();
            if (verdict.state() == Check.State.FAILED
                    && PullTable.isOpen(pull)
                    && pull.getBaseTip().equals(baseTip)) {
                throw refusal(verdict.failure());
            }
        }
        return pull;
    }

    private boolean headsCheckCounts(LocalPullRecord pull) {
        return !rules.upToDate() || repository.holds(pull.getHead(), pull.getBaseTip());
    }

    private CheckOutcome checkHead(Checks ci, LocalPullRecord pull) {
        Subject subject = new Subject(pull.getBranch(), pull.getHead());
        Result result = await(() -> ci.confirmHead(subject), "Waiting for its check.");
        return verdict(result, "its check fails");
    }

    private CheckOutcome checkMerged(Checks ci, LocalPullRecord pull, String commit) {
        String base = pull.getBase() + " at " + Prose.commit(pull.getBaseTip());
        Subject subject = new Subject(pull.getBranch(), commit);
        try {
            Result result = await(
                    () -> ci.confirmMerge(subject),
                    "The base has moved. Checking the result of merging into " + base + ".");
            if (result.state() == Check.State.FAILED) {
                ci.noteClash(pull.getHead());
            }
            return verdict(
                    result,
                    "the check fails once it is merged into " + base
                            + ", so the engine will merge the base into the branch and look into that");
        } finally {
            undisturbed(() -> {
                ci.endMerge(subject);
                return true;
            });
        }
    }

    private CheckOutcome verdict(Result result, String reason) {
        List<String> output = rules.redact()
                .apply(result.run().check().failure().orElse(""))
                .lines()
                .toList();
        List<String> end = output.subList(Math.max(0, output.size() - OUTPUT_LINES), output.size());
        return new CheckOutcome(result.state(), reason + ". The end of its output:\n\n" + String.join("\n", end));
    }

    private Result await(Supplier<Result> ask, String what) {
        long start = System.nanoTime();
        String told = "";
        for (Result result = ask.get(); ; result = ask.get()) {
            if (result.state() != Check.State.PENDING || !pulls.isStoredOpenAt(number, head.orElseThrow())) {
                return result;
            }
            long minutes = Duration.ofNanos(System.nanoTime() - start).toMinutes();
            String step = (result.run().runsAlone() ? "The check failed, and runs again alone." : what)
                    + (result.run().waits() ? " Other checks have to end first." : "")
                    + (minutes == 0 ? "" : " (" + minutes + " min)");
            if (!step.equals(told)) {
                told = step;
                options.progress().accept(step);
            }
            try {
                Thread.sleep(LOOK_EVERY.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "it was interrupted", e);
            }
        }
    }

    private LocalPullRecord fresh() {
        return pulls.forMerge(number, this::approve);
    }

    /** Keeps to the first head that it sees. It is asked again at the last moment, since a check takes long. */
    private void approve(LocalPullRecord pull) {
        head = head.or(() -> Optional.of(pull.getHead()));
        Pulls.requireHead(pull, head.orElseThrow());
        if (PullTable.isOpen(pull)) {
            rules.objection().apply(PullTable.show(pull).build()).ifPresent(reason -> {
                throw refusal(reason);
            });
        }
    }

    private MergeRefusedException refusal(String reason) {
        return new MergeRefusedException(Pulls.cannotMerge(number, reason));
    }

    /** On another thread, since an interrupt would end git halfway through a person's working tree. */
    private static <T> T undisturbed(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> new Thread(task, "sluice-merge").start())
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
