package com.example.embedded;

import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.Mergeability;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.port.ServiceException.Kind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Pull requests into a bare git repository, with no CI and no page to show a title or body on. They last as long as this
 * object: yours must outlive a restart.
 */
public final class BareForge implements Forge {
    private final Map<Long, PullRequest> pulls = new ConcurrentHashMap<>();
    private final Map<UUID, String> comments = new ConcurrentHashMap<>();
    private final Git git;

    public BareForge(Path repository) {
        this.git = new Git(repository);
    }

    @Override
    public List<PullRequest> onBranch(String branch) {
        return pulls.values().stream().filter(pull -> pull.branch().equals(branch)).map(this::refresh).toList();
    }

    @Override
    public List<PullRequest> read(Set<Long> numbers) {
        return numbers.stream().filter(pulls::containsKey).map(pulls::get).map(this::refresh).toList();
    }

    @Override
    public PullRequest open(Proposal proposal) {
        PullRequest pull = onBranch(proposal.branch()).stream()
                .filter(known -> proposal.updates().isPresent()
                        ? known.number() == proposal.updates().getAsLong()
                        : known.state() == State.OPEN && known.targets(proposal.base()))
                .findFirst()
                .orElseGet(() -> PullRequest.builder()
                        .number(pulls.size() + 1)
                        .state(State.OPEN)
                        .branch(proposal.branch())
                        .base(proposal.base())
                        .head(tip(proposal.branch()).orElseThrow(() -> ServiceException.rejected("the branch isn't there")))
                        .createdAt(Instant.now())
                        .build());
        return pull.state() == State.OPEN ? save(pull.toBuilder().draft(proposal.draft())) : pull;
    }

    @Override
    public void comment(long number, UUID commentId, String text) {
        comments.putIfAbsent(commentId, text);
    }

    @Override
    public void merge(long number, String head, String title, String body) {
        PullRequest pull = read(Set.of(number)).stream()
                .filter(found -> found.state() == State.OPEN && found.head().equals(head))
                .findFirst()
                .orElseThrow(() -> new ServiceException(Kind.REJECTED, "pull request " + number + " isn't open at " + head));
        String base = "refs/heads/" + pull.base().orElseThrow();
        String tip = git.run("rev-parse", base);
        String tree = mergedTree(tip, head).orElseThrow(() -> new ServiceException(Kind.REJECTED, "it conflicts"));
        String commit = git.run("commit-tree", tree, "-p", tip, "-m", title, "-m", body);
        git.run("update-ref", base, commit, tip);
        save(pull.toBuilder().state(State.MERGED).mergeCommit(commit));
    }

    public void close(long number) {
        save(pulls.get(number).toBuilder().state(State.CLOSED));
    }

    public List<String> comments() {
        return List.copyOf(comments.values());
    }

    /** Sluice and people push with git and tell the forge nothing, so an open pull request follows its branch. */
    private PullRequest refresh(PullRequest pull) {
        if (pull.state() != State.OPEN) {
            return pull;
        }
        Optional<String> head = tip(pull.branch());
        if (head.isEmpty()) {
            return save(pull.toBuilder().state(State.CLOSED));
        }
        boolean clean = mergedTree("refs/heads/" + pull.base().orElseThrow(), head.get()).isPresent();
        return save(pull.toBuilder().head(head.get()).mergeability(clean ? Mergeability.MERGEABLE : Mergeability.CONFLICTING));
    }

    private Optional<String> tip(String branch) {
        return git.ask("rev-parse", "--verify", "--quiet", "refs/heads/" + branch);
    }

    private Optional<String> mergedTree(String base, String head) {
        return git.ask("merge-tree", "--write-tree", "--name-only", "--no-messages", base, head);
    }

    private PullRequest save(PullRequest.Builder changed) {
        PullRequest pull = changed.build();
        pulls.put(pull.number(), pull);
        return pull;
    }
}
