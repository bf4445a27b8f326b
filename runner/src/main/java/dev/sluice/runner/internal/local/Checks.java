package dev.sluice.runner.internal.local;

import dev.sluice.port.Check;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.disk.Locks;
import dev.sluice.runner.internal.git.Repository;
import dev.sluice.runner.internal.local.CheckFolder.Result;
import dev.sluice.runner.internal.local.CheckFolder.Subject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results of the command that stands for CI: on pull requests' heads, on the base, and on merged results. */
final class Checks {
    static final String NAME = "check";

    private static final String LOCK = ".checks";
    private static final String BASE = "base-";
    private static final Pattern ANY_MERGE = Pattern.compile("merge-(\\d+)-");
    private static final String OWN_MERGE = "merge-" + ProcessHandle.current().pid() + "-";
    private static final String ASKED = "asked-at";
    private static final String FAILED = "failed-at";
    private static final String CLASHED = "clashed-at";
    private static final Duration BASE_RETRY = Duration.ofMinutes(10);
    private static final Duration BASE_KEPT = Duration.ofDays(1);

    private final Path root;
    private final String command;
    private final Locks locks;
    private final Clock clock;
    private final CheckQueue queue;
    private final CheckLauncher launcher;
    private final KeptOutput kept;

    /** The runs whose end this instance has yet to report, and those of them whose end it has announced. */
    private final Set<CheckRun> awaited = ConcurrentHashMap.newKeySet();

    private final Set<CheckRun> announced = ConcurrentHashMap.newKeySet();

    Checks(
            Path projectFolder,
            CheckCommand command,
            Duration deadline,
            Repository repository,
            Locks locks,
            Clock clock) {
        this.root = projectFolder.resolve("checks");
        this.command = command.script();
        this.locks = locks;
        this.clock = clock;
        // No project's name begins with a dot.
        this.queue = new CheckQueue(projectFolder.resolveSibling(".check-queue"), root, clock);
        this.launcher = new CheckLauncher(command, deadline, repository, queue);
        this.kept = new KeptOutput(projectFolder.resolve("check-output"));
    }

    /** Each head's result, by commit. Checks that were never asked for join the queue, and whatever is due starts. */
    Map<String, Check.State> report(List<Subject> heads) {
        return locks.holding(LOCK, () -> {
            List<Result> results = heads.stream()
                    .map(head -> folder("", head.commit()).ask(head))
                    .toList();
            advance(results, false);
            Map<String, Check.State> states = new HashMap<>();
            for (int i = 0; i < heads.size(); i++) {
                Result result = results.get(i);
                states.put(heads.get(i).commit(), result.state());
                if (result.state() != Check.State.PENDING) {
                    awaited.remove(result.run());
                }
            }
            return states;
        });
    }

    /**
     * Runs a head's check again, alone, if it has failed. The base's earlier passes are forgotten, since what broke may lie
     * outside the repository and be newer than they are.
     */
    void rerun(Subject head) {
        locks.run(LOCK, () -> {
            folders()
                    .filter(other -> other.name().startsWith(BASE) && other.hasPassed())
                    .forEach(this::delete);
            CheckFolder folder = folder("", head.commit());
            Result result = folder.ask(head);
            advance(List.of(result.state() == Check.State.FAILED ? folder.again(result.run()) : result), false);
        });
    }

    /** Tickets wait for it, so it goes ahead of heads. A failure's cause may lie outside the repository, and pass. */
    Check.State onBase(Subject base) {
        return locks.holding(LOCK, () -> {
            CheckFolder folder = folder(BASE, base.commit());
            if (!isWithin(folder.timeOf(ASKED), Duration.ofHours(1))) {
                folder.note(ASKED, clock.instant());
            }
            Result result = confirmed(folder, base);
            if (result.state() == Check.State.FAILED) {
                Optional<Instant> failedAt = folder.timeOf(FAILED);
                if (failedAt.isEmpty()) {
                    folder.note(FAILED, clock.instant());
                } else if (!isWithin(failedAt, BASE_RETRY)) {
                    folder.forget(FAILED);
                    result = folder.again(result.run());
                }
            }
            // Later tries wait their turn, or a base that stays red would keep the change that mends it from its check.
            advance(List.of(result), result.run().number() <= 2);
            return result.state();
        });
    }

    /** A head's check, for a person who waits for it. */
    Result confirmHead(Subject head) {
        return confirm(folder("", head.commit()), head);
    }

    /** The check of a merged result. It lasts until {@link #endMerge}, or until this process is found to have died. */
    Result confirmMerge(Subject merged) {
        return confirm(folder(OWN_MERGE, merged.commit()), merged);
    }

    void endMerge(Subject merged) {
        locks.run(LOCK, () -> delete(folder(OWN_MERGE, merged.commit())));
    }

    /** Notes that the head is red once it is merged into the base. Its own check can show that only when it holds the base. */
    void noteClash(String head) {
        locks.run(LOCK, () -> folder("", head).note(CLASHED, clock.instant()));
    }

    boolean hasClashed(String head) {
        return folder("", head).timeOf(CLASHED).isPresent();
    }

    boolean isCheckingAMerge() {
        return folders().anyMatch(Checks::isALiveMerge);
    }

    boolean hasFailedAlone(String head) {
        return folder("", head)
                .latest()
                .filter(CheckRun::runsAlone)
                .flatMap(run -> run.process().exit())
                .filter(exit -> !exit.succeeded())
                .isPresent();
    }

    private Result confirm(CheckFolder folder, Subject subject) {
        return locks.holding(LOCK, () -> {
            folders()
                    .filter(other -> ANY_MERGE.matcher(other.name()).lookingAt() && !isALiveMerge(other))
                    .forEach(this::delete);
            Result result = confirmed(folder, subject);
            advance(List.of(result), true);
            return result;
        });
    }

    /** A failure counts only once the check has failed alone. */
    private static Result confirmed(CheckFolder folder, Subject subject) {
        Result result = folder.ask(subject);
        return result.state() == Check.State.FAILED && !result.run().runsAlone() ? folder.again(result.run()) : result;
    }

    private void advance(Collection<Result> results, boolean urgent) {
        List<CheckRun> pending = results.stream()
                .filter(result -> result.state() == Check.State.PENDING)
                .map(Result::run)
                .toList();
        queue.join(pending, urgent);
        awaited.addAll(pending);
        launcher.launchDue();
    }

    Optional<String> failingOutput(String commit) {
        return Stream.of("", BASE)
                .flatMap(kind -> folder(kind, commit).failure().stream())
                .findFirst();
    }

    /** What a head's check has printed, even if its pull request has ended. It only looks. */
    Optional<String> output(String head) {
        CheckFolder folder = folder("", head);
        return folder.output().or(() -> kept.read(folder));
    }

    /** A run that is due and doesn't start isn't waited for, since what keeps it from starting may last. */
    boolean underWay() {
        CheckQueue.Own own = look();
        return !own.running().isEmpty()
                || (!own.waiting().isEmpty() && own.due().isEmpty());
    }

    /** Whether a read would find a result or start a run. */
    boolean ended() {
        Set<CheckRun> ended = new HashSet<>(awaited);
        CheckQueue.Own own = look();
        own.running().forEach(ended::remove);
        own.waiting().forEach(ended::remove);
        announced.addAll(ended);
        return !ended.isEmpty() || !own.due().isEmpty() || own.stalled();
    }

    /** Another process may have asked for these. */
    private CheckQueue.Own look() {
        CheckQueue.Own own = queue.look();
        awaited.addAll(own.running());
        awaited.addAll(own.waiting());
        return own;
    }

    /** Called as a read begins. An end wakes the engine once, even if the read doesn't ask about that check. */
    void letGoOfAnnounced() {
        List.copyOf(announced).stream().filter(announced::remove).forEach(awaited::remove);
    }

    /** Ends and deletes the checks of all other heads, and those of the base that nobody asks about any more. */
    void keepOnly(Supplier<Set<String>> heads) {
        locks.run(LOCK, () -> {
            Set<CheckFolder> wanted =
                    heads.get().stream().map(head -> folder("", head)).collect(Collectors.toSet());
            folders()
                    .filter(folder -> !wanted.contains(folder) && !isInUse(folder))
                    .forEach(folder -> {
                        if (!folder.name().startsWith(BASE)
                                && !ANY_MERGE.matcher(folder.name()).lookingAt()) {
                            kept.keep(folder);
                        }
                        delete(folder);
                    });
        });
    }

    private boolean isInUse(CheckFolder folder) {
        return isALiveMerge(folder) || (folder.name().endsWith(suffix()) && isWithin(folder.timeOf(ASKED), BASE_KEPT));
    }

    /** A dead process that nobody has reaped has no command line. */
    private static boolean isALiveMerge(CheckFolder folder) {
        Matcher owner = ANY_MERGE.matcher(folder.name());
        return owner.lookingAt()
                && ProcessHandle.of(Long.parseLong(owner.group(1)))
                        .flatMap(process -> process.info().commandLine())
                        .isPresent();
    }

    private void delete(CheckFolder folder) {
        folder.delete();
        awaited.removeIf(run -> run.check().equals(folder));
    }

    private Stream<CheckFolder> folders() {
        return Disk.children(root).stream().map(CheckFolder::new);
    }

    /** In either direction, since a clock can be set back. */
    private boolean isWithin(Optional<Instant> time, Duration span) {
        return time.filter(then -> Duration.between(then, clock.instant()).abs().compareTo(span) < 0)
                .isPresent();
    }

    private CheckFolder folder(String kind, String commit) {
        return new CheckFolder(root.resolve(kind + commit.replaceAll("\\W", "") + suffix()));
    }

    /** A changed command is run afresh. */
    private String suffix() {
        return "-" + Integer.toHexString(command.hashCode());
    }
}
