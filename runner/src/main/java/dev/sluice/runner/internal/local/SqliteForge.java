package dev.sluice.runner.internal.local;

import static dev.sluice.runner.internal.local.PullTable.show;

import dev.sluice.port.Check;
import dev.sluice.port.Forge;
import dev.sluice.port.Proposal;
import dev.sluice.port.PullRequest;
import dev.sluice.port.PullRequest.State;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.LocalForge;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.agent.PullRequestTemplate;
import dev.sluice.runner.internal.description.SquashMessage;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.local.CheckFolder.Subject;
import dev.sluice.runner.internal.store.Database;
import dev.sluice.runner.internal.store.schema.tables.records.LocalPullRecord;
import dev.sluice.workflow.internal.Prose;
import dev.sluice.workflow.internal.Titles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pull requests that live in the state folder, and are merged straight into the project's repository. */
public final class SqliteForge implements Forge, LocalForge {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteForge.class);
    private static final Duration CHECK_DEADLINE = Duration.ofMinutes(50);

    private final PullTable table;
    private final Clock clock;
    private final Clone clone;
    private final Repository repository;
    private final Pulls pulls;
    private final MergeRules rules;
    private final Optional<Checks> checks;

    public SqliteForge(
            Database db,
            String project,
            Path projectFolder,
            Clone clone,
            Optional<CheckCommand> checkCommand,
            Clock clock,
            MergeRules rules) {
        this(db, project, projectFolder, clone, checkCommand, clock, rules, CHECK_DEADLINE);
    }

    SqliteForge(
            Database db,
            String project,
            Path projectFolder,
            Clone clone,
            Optional<CheckCommand> checkCommand,
            Clock clock,
            MergeRules rules,
            Duration checkDeadline) {
        Path folder = projectFolder.toAbsolutePath().normalize();
        Locks locks = new Locks(folder.resolve("locks"));
        this.rules = rules;
        this.table = new PullTable(db, project);
        this.clock = clock;
        this.clone = clone;
        this.repository = clone.repository();
        this.pulls = new Pulls(table, repository, locks, clock);
        this.checks = checkCommand.map(command -> new Checks(folder, command, checkDeadline, repository, locks, clock));
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public List<PullRequest> onBranch(String branch) {
        return pulls.current(table.onBranch(branch)).stream()
                .map(pull -> show(pull).build())
                .toList();
    }

    @Override
    public PullRequest open(Proposal proposal) {
        LocalPullRecord pull = pulls.open(proposal);
        checks.ifPresent(ci -> ci.report(openHeads(List.of(pull))));
        return show(pull).build();
    }

    @Override
    public List<PullRequest> read(Set<Long> numbers) {
        List<LocalPullRecord> found = pulls.current(table.numbered(numbers));
        checks.ifPresent(ci -> {
            ci.letGoOfAnnounced();
            ci.keepOnly(table::openHeads);
        });
        return inFull(found);
    }

    /** Whether a check command is running, or waits for another. It only looks. */
    public boolean checksUnderWay() {
        return checks.filter(Checks::underWay).isPresent();
    }

    /** Whether a check has ended that no {@link #read} has reported, or one can start. A read clears that. It only looks. */
    public boolean checkEnded() {
        return checks.filter(Checks::ended).isPresent();
    }

    @Override
    public void rerunChecks(long number, String head) {
        table.require(number);
        checks.ifPresent(ci -> openHeads(table.numbered(Set.of(number))).stream()
                .filter(subject -> subject.commit().equals(head))
                .forEach(ci::rerun));
    }

    @Override
    public List<Check> baseChecks(String base, String commit) {
        return checks.stream()
                .map(ci -> new Check(Checks.NAME, ci.onBase(new Subject(base, commit))))
                .toList();
    }

    @Override
    public Map<String, String> failingOutput(String commit) {
        return checks.flatMap(ci -> ci.failingOutput(commit))
                .map(output -> Map.of(Checks.NAME, output))
                .orElse(Map.of());
    }

    @Override
    public Optional<String> checkOutput(String head) {
        return checks.flatMap(ci -> ci.output(head)).map(clone.secrets()::redact);
    }

    @Override
    public void comment(long number, UUID commentId, String text) {
        table.require(number);
        table.comment(number, commentId, text, clock.millis());
    }

    @Override
    public void addLabel(long number, String label) {
        table.require(number);
        table.addLabel(number, label);
    }

    @Override
    public void removeLabel(long number, String label) {
        table.removeLabel(number, label);
    }

    @Override
    public void merge(long number, String head, String title, String body) {
        mergeForSluice(number, head, Optional.empty(), message(title, body));
    }

    @Override
    public void merge(long number, String head, String baseTip, String title, String body) {
        mergeForSluice(number, head, Optional.of(baseTip), message(title, body));
    }

    /** The base is moved only from the tip that is compared here, so no push slips in between. */
    private void mergeForSluice(long number, String head, Optional<String> baseTip, String message) {
        try {
            pulls.merge(number, message, pull -> {
                Pulls.requireHead(pull, head);
                if (PullTable.isOpen(pull) && !baseTip.orElse(pull.getBaseTip()).equals(pull.getBaseTip())) {
                    throw ServiceException.rejected("the base has moved to " + pull.getBaseTip());
                }
                if (pull.getDraft() && PullTable.isOpen(pull)) {
                    throw ServiceException.rejected("it is a draft");
                }
            });
        } catch (ServiceException e) {
            throw new ServiceException(e.kind(), Pulls.cannotMerge(number, String.valueOf(e.getMessage())), e);
        }
    }

    @Override
    public void deleteBranch(String branch, String head) {
        repository.deleteBranch(branch, head);
    }

    @Override
    public PullRequest merge(long number, MergeOptions options) {
        LocalPullRecord before = requireForPerson(number);
        LocalPullRecord merged;
        try {
            String message = message(before.getTitle(), before.getBody());
            merged = options.force()
                    ? pulls.merge(
                            number, message, pull -> options.head().ifPresent(head -> Pulls.requireHead(pull, head)))
                    : careful(number, options).run(message);
        } catch (ServiceException e) {
            String reason = Thread.currentThread().isInterrupted() ? "it was interrupted" : e.getMessage();
            throw new SluiceException(Pulls.cannotMerge(number, String.valueOf(reason)), e);
        }
        try {
            if (PullTable.isOpen(before)) {
                checks.ifPresent(ci -> ci.keepOnly(table::openHeads));
                deleteBranch(merged.getBranch(), merged.getHead());
            }
        } catch (ServiceException e) {
            LOG.warn("Merged, but the branch {} is still there: {}", merged.getBranch(), e.getMessage());
        }
        return show(merged).build();
    }

    @Override
    public Optional<String> objectionToMerge(long number) {
        return Optional.of(requireForPerson(number))
                .filter(PullTable::isOpen)
                .flatMap(careful(number, MergeOptions.builder().build())::knownObjection);
    }

    private CarefulMerge careful(long number, MergeOptions options) {
        return new CarefulMerge(pulls, repository, checks, rules, number, options);
    }

    /** The base's history takes no directive, whenever the pull request's text was stored. */
    private String message(String title, String body) {
        String key = Titles.keyOf(title);
        Optional<String> template = PullRequestTemplate.find(clone.baseFiles(), title);
        return Prose.inert(title, key) + "\n\n"
                + SquashMessage.of(key, title, Prose.inertDescription(body, key), template);
    }

    @Override
    public PullRequest close(long number) {
        requireForPerson(number);
        LocalPullRecord pull;
        try {
            pull = pulls.close(number);
        } catch (ServiceException e) {
            throw new SluiceException("can't close pull request " + number + ": " + e.getMessage(), e);
        }
        if (PullTable.state(pull) == State.MERGED) {
            throw new SluiceException("can't close pull request " + number + ": it is already merged");
        }
        return show(pull).build();
    }

    @Override
    public Proposal proposal(long number) {
        LocalPullRecord pull = requireForPerson(number);
        return Proposal.builder()
                .branch(pull.getBranch())
                .base(pull.getBase())
                .title(pull.getTitle())
                .body(pull.getBody())
                .draft(pull.getDraft())
                .build();
    }

    @Override
    public List<String> comments(long number) {
        requireForPerson(number);
        return table.comments(number);
    }

    private List<PullRequest> inFull(List<LocalPullRecord> found) {
        Map<Long, List<String>> labels =
                table.labels(found.stream().map(LocalPullRecord::getNumber).collect(Collectors.toSet()));
        Map<String, Check.State> results =
                checks.map(ci -> ci.report(openHeads(found))).orElse(Map.of());
        return found.stream()
                .map(pull -> (mustCatchUp(pull) ? show(pull).mergeability(PullRequest.Mergeability.BEHIND) : show(pull))
                        .labels(labels.getOrDefault(pull.getNumber(), List.of()))
                        .checks(Stream.ofNullable(PullTable.isOpen(pull) ? results.get(pull.getHead()) : null)
                                .map(state -> new Check(Checks.NAME, state))
                                .toList())
                        .build())
                .toList();
    }

    private boolean mustCatchUp(LocalPullRecord pull) {
        return PullTable.isOpen(pull)
                && !pull.getConflicting()
                && checks.filter(ci -> ci.hasClashed(pull.getHead())).isPresent();
    }

    private static List<Subject> openHeads(List<LocalPullRecord> found) {
        return found.stream()
                .filter(PullTable::isOpen)
                .map(pull -> new Subject(pull.getBranch(), pull.getHead()))
                .toList();
    }

    private LocalPullRecord requireForPerson(long number) {
        return table.find(number).orElseThrow(() -> new UsageException("there is no pull request " + number));
    }
}
