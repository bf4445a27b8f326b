package dev.sluice.runner.internal.local;

import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.store.schema.tables.records.LocalPullRecord;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Opens, reads, merges and closes pull requests. One change is made at a time. */
record Pulls(PullTable table, Repository repository, Locks locks, Clock clock) {
    private static final String LOCK = ".forge";
    private static final int MERGE_ATTEMPTS = 3;

    private PullTracker tracker() {
        return new PullTracker(table, repository);
    }

    /** The same pull requests as they are now. While nothing moves, that costs one listing of the branches. */
    List<LocalPullRecord> current(List<LocalPullRecord> pulls) {
        if (pulls.stream().noneMatch(PullTable::isOpen)) {
            return pulls;
        }
        Map<String, String> heads = repository.heads();
        String base = repository.baseName();
        if (pulls.stream().noneMatch(pull -> hasMoved(pull, base, heads))) {
            return pulls;
        }
        Set<Long> numbers = pulls.stream().map(LocalPullRecord::getNumber).collect(Collectors.toSet());
        return locks.holding(LOCK, () -> {
            List<LocalPullRecord> moved = table.numbered(numbers).stream()
                    .filter(pull -> hasMoved(pull, base, heads))
                    .toList();
            Set<Long> settled = tracker()
                    .followBase(moved.stream()
                            .filter(pull -> pull.getHead().equals(heads.get(pull.getBranch())))
                            .toList());
            moved.stream().filter(pull -> !settled.contains(pull.getNumber())).forEach(tracker()::follow);
            return table.numbered(numbers);
        });
    }

    private static boolean hasMoved(LocalPullRecord pull, String base, Map<String, String> heads) {
        return PullTable.isOpen(pull)
                && !(pull.getBase().equals(base)
                        && pull.getHead().equals(heads.get(pull.getBranch()))
                        && pull.getBaseTip().equals(heads.get(base)));
    }

    LocalPullRecord open(Proposal proposal) {
        return locks.holding(LOCK, () -> {
            LocalPullRecord pull = proposal.updates().isPresent()
                    ? refreshed(proposal.updates().getAsLong())
                    : adoptOrCreate(proposal);
            if (!PullTable.isOpen(pull)) {
                return pull;
            }
            pull.setTitle(proposal.title());
            pull.setBody(proposal.body());
            pull.setDraft(proposal.draft());
            table.save(pull);
            return pull;
        });
    }

    private LocalPullRecord adoptOrCreate(Proposal proposal) {
        return table.onBranch(proposal.branch()).stream()
                .filter(PullTable::isOpen)
                .findFirst()
                .map(known -> refreshed(known.getNumber()))
                .filter(PullTable::isOpen)
                .orElseGet(() -> create(proposal));
    }

    private LocalPullRecord create(Proposal proposal) {
        Repository.Tips tips = repository.fetch(proposal.branch());
        String head = tips.head()
                .orElseThrow(() -> ServiceException.rejected("the repository has no branch " + proposal.branch()));
        if (repository.holds(tips.base(), head)) {
            throw ServiceException.rejected(proposal.branch() + " has no commit that " + tips.baseName() + " lacks");
        }
        LocalPullRecord pull = table.blank(proposal.branch(), tips.baseName(), clock.instant());
        tracker().look(pull, tips.base(), head);
        return pull;
    }

    /** Squash-merges, unless that was done before. {@code check} may object to the pull request as it is at that moment. */
    LocalPullRecord merge(long number, String message, Consumer<LocalPullRecord> check) {
        return locks.holding(LOCK, () -> {
            for (int attempt = 0; attempt < MERGE_ATTEMPTS; attempt++) {
                LocalPullRecord pull = approved(number, check);
                if (!PullTable.isOpen(pull)
                        || advance(pull, repository.squash(pull.getBaseTip(), pull.getHead(), message))) {
                    return pull;
                }
            }
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "someone keeps pushing to the base");
        });
    }

    /** The pull request as it is now, unless it is closed or {@code check} objects. */
    LocalPullRecord forMerge(long number, Consumer<LocalPullRecord> check) {
        return locks.holding(LOCK, () -> approved(number, check));
    }

    /** Merges with a commit that was made on {@code baseTip}. If the base is no longer there, the pull request stays open. */
    LocalPullRecord land(long number, String baseTip, String commit, Consumer<LocalPullRecord> check) {
        return locks.holding(LOCK, () -> {
            LocalPullRecord pull = approved(number, check);
            boolean wasOvertaken =
                    PullTable.isOpen(pull) && pull.getBaseTip().equals(baseTip) && !advance(pull, commit);
            return wasOvertaken ? approved(number, check) : pull;
        });
    }

    /** People's merges take turns, or each would spoil the others' checks. Nothing else waits for this lock. */
    <T> T inLineOfMerges(Supplier<T> work) {
        return locks.holding(".merges", work);
    }

    boolean isStoredOpenAt(long number, String head) {
        return table.find(number)
                .filter(pull -> PullTable.isOpen(pull) && pull.getHead().equals(head))
                .isPresent();
    }

    private LocalPullRecord approved(long number, Consumer<LocalPullRecord> check) {
        LocalPullRecord pull = refreshed(number);
        if (PullTable.state(pull) == State.CLOSED) {
            throw ServiceException.rejected("it is closed");
        }
        check.accept(pull);
        return pull;
    }

    private boolean advance(LocalPullRecord pull, String commit) {
        pull.setMergeCommit(commit);
        table.save(pull);
        if (!repository.advance(pull.getBase(), pull.getBaseTip(), commit)) {
            return false;
        }
        pull.setState(State.MERGED.name());
        table.save(pull);
        return true;
    }

    /** A pull request that turns out to be merged stays so. */
    LocalPullRecord close(long number) {
        return locks.holding(LOCK, () -> {
            LocalPullRecord pull = refreshed(number);
            if (PullTable.isOpen(pull)) {
                pull.setState(State.CLOSED.name());
                table.save(pull);
            }
            return pull;
        });
    }

    private LocalPullRecord refreshed(long number) {
        LocalPullRecord pull = table.require(number);
        if (PullTable.isOpen(pull)) {
            tracker().follow(pull);
        }
        return pull;
    }

    static void requireHead(LocalPullRecord pull, String head) {
        if (!pull.getHead().equals(head)) {
            throw ServiceException.rejected("its head has moved to " + pull.getHead());
        }
    }

    static String cannotMerge(long number, String reason) {
        return "can't merge pull request " + number + ": " + reason;
    }
}
