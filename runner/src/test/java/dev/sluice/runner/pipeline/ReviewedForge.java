package dev.sluice.runner.pipeline;

import dev.sluice.port.ChangeRequest;
import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The local forge, with reviews and checks that a test makes up. */
final class ReviewedForge implements Forge {
    final List<ChangeRequest> requests = new CopyOnWriteArrayList<>();
    volatile Predicate<String> isRed = commit -> false;
    volatile Predicate<String> baseIsRed = commit -> false;
    volatile Predicate<String> baseHangs = commit -> false;
    volatile Predicate<String> skipsCi = commit -> false;
    volatile boolean behind;

    /** Runs first in each call, with its name. */
    volatile Consumer<String> before = call -> {};

    private final Forge local;

    ReviewedForge(Forge local) {
        this.local = local;
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public List<PullRequest> onBranch(String branch) {
        return local.onBranch(branch);
    }

    @Override
    public PullRequest open(Proposal proposal) {
        before.accept("open");
        return local.open(proposal);
    }

    @Override
    public List<PullRequest> read(Set<Long> numbers) {
        List<PullRequest> found = local.read(numbers).stream()
                .map(pr -> pr.toBuilder()
                        .changeRequests(requests)
                        .checks(List.of(
                                new Check("build", isRed.test(pr.head()) ? Check.State.FAILED : Check.State.PASSED)))
                        .mergeability(behind ? PullRequest.Mergeability.BEHIND : pr.mergeability())
                        .build())
                .toList();
        before.accept("read returns");
        return found;
    }

    @Override
    public void rerunChecks(long number, String head) {
        before.accept("rerun");
    }

    @Override
    public List<Check> baseChecks(String base, String commit) {
        if (baseHangs.test(commit)) {
            return List.of(new Check("build", Check.State.PENDING));
        }
        return skipsCi.test(commit)
                ? List.of()
                : List.of(new Check("build", baseIsRed.test(commit) ? Check.State.FAILED : Check.State.PASSED));
    }

    @Override
    public void comment(long number, UUID commentId, String text) {
        local.comment(number, commentId, text);
    }

    @Override
    public List<String> unresolvedThreads(long number) {
        return List.of("basket.txt:1 This name misleads");
    }

    @Override
    public Map<String, String> failingOutput(String commit) {
        return Map.of("build", "expected 2 but was 3");
    }
}
