package dev.sluice.runner.internal.worker;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.job.Results;
import dev.sluice.runner.internal.job.Scrubber;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.JobEnding;
import dev.sluice.runner.internal.wire.Parcel;
import dev.sluice.runner.internal.wire.WorkOrder;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.workflow.JobResult;
import dev.sluice.workflow.Objection;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a held job from its order to the parcel with its ending. Each part can be repeated after a crash. */
record JobRun(HeldJob held, WorkerProject project, String worker) {
    private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);
    /** A job that an earlier process launched can't announce its end. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private LocalJobs jobs() {
        return project.onBase(held.claim.base()).jobs();
    }

    private Clone ownClone() {
        return project.onBase(held.claim.base()).ownClone();
    }

    List<String> fetch() {
        return ownClone().follower().fetch(held.id().branch(), held.claim.commits());
    }

    /** {@code onWorktree} is told before the job gets one. */
    void setUp(Runnable onWorktree) {
        Path unpacked = held.folder.resolve("order");
        if (!Disk.isFolder(unpacked)) {
            held.incoming().unpack(unpacked);
        }
        WorkOrder order = WorkOrder.in(unpacked).read().orElseThrow();
        project.requireFit(order);
        ownClone().packs().unpack(unpacked);
        ownClone().follower().followBase(order.branch());
        ownClone().follower().requireSameFilters(order.branch());
        if (!order.request().order().stage().verifiesDeploy()) {
            onWorktree.run();
            ownClone().follower().followBranch(held.id().branch(), order.branch());
        }
        // A folder with this number is another attempt's, which was never launched or has been packed.
        jobs().forget(held.id());
        jobs().setUp(order.request(), order.branch().start());
        Disk.move(WorkOrder.in(unpacked).file(), held.order().file());
        Disk.delete(unpacked);
    }

    /** Launches or adopts the job, waits for its end, and packs what it left. */
    void finish() {
        if (!Files.exists(held.outgoing().file())) {
            WorkOrder order = held.order().read().orElseThrow();
            pack(order, run(order.request()));
        }
        jobs().forget(held.id());
    }

    private JobResult run(JobRequest request) {
        try {
            project.announcingEnds(held.nudges, () -> {
                if (held.isWanted()) {
                    launch(request);
                }
                while (held.isWanted() && !jobs().hasEnded(held.id())) {
                    held.trouble = Optional.empty();
                    rest(LOOK_EVERY);
                }
            });
            return jobs().collectUnscrubbed(held.id());
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            return Results.uncollected(held.id(), jobs().answer(held.id()), String.valueOf(e.getMessage()));
        }
    }

    /** A job that can never be launched ends with that as its answer. */
    private void launch(JobRequest request) {
        try {
            jobs().launch(request, held::isWanted);
        } catch (ServiceException e) {
            if (e.kind() != ServiceException.Kind.REJECTED) {
                throw e;
            }
            project.folderOf(held.id())
                    .answer()
                    .write(Answer.failed(Failure.AGENT_ERROR, "the job couldn't be run: " + e.getMessage()));
        }
    }

    void rest(Duration most) {
        try {
            if (held.nudges.tryAcquire(most.toMillis(), TimeUnit.MILLISECONDS)) {
                held.nudges.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "the worker is ending", e);
        }
    }

    private void pack(WorkOrder order, JobResult result) {
        // The engine doesn't know this worker's secrets, so it couldn't hide one that was left in.
        if (!Scrubber.scrub(project.folderOf(held.id()).path(), project.secrets)) {
            throw new ServiceException(
                    ServiceException.Kind.UNAVAILABLE, "the secrets can't be taken out of its output");
        }
        List<String> theirs = Stream.concat(
                        order.branch().commits().stream(),
                        Stream.of(ownClone().follower().baseTip()))
                .toList();
        Optional<String> head = Optional.of(result.head())
                .filter(commit ->
                        !commit.isEmpty() && !commit.equals(order.branch().start()));
        Map<String, Path> code = ownClone().packs().pack(head.stream().toList(), theirs, held.folder);
        Optional<String> excess = Parcel.excess(code, order.maxTransferMb())
                .map(reason -> "the change can't be sent to the engine, since " + reason + ". It is kept as "
                        + keep(result.head()));

        excess.ifPresent(any -> ownClone().follower().keepWorktree(held.id().branch()));

        List<String> unkept = Stream.concat(
                        result.unkept().stream().map(change -> change + " (on worker " + worker + ")"), excess.stream())
                .map(project.secrets::redact)
                .toList();
        Answer answer = project.secrets.redactAll(result.answer().orElseThrow());
        held.ending()
                .write(
                        excess.isPresent()
                                ? new JobEnding(answer, Optional.empty(), result.conflicts(), unkept, List.of())
                                : new JobEnding(answer, head, result.conflicts(), unkept, secretsIn(result)));

        Map<String, Path> files = new HashMap<>(excess.isPresent() ? Map.of() : code);
        project.folderOf(held.id()).texts().forEach((name, file) -> {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                files.put(name, file);
            }
        });
        files.put(held.ending().file().getFileName().toString(), held.ending().file());
        held.outgoing().pack(files);
        LOG.info("{} has ended: {}", held, result.outcome());
    }

    /** The worker's secrets that the check before a push found. It gives only names, so every secret of such a name counts. */
    private List<String> secretsIn(JobResult result) {
        return project.secrets.given().stream()
                .filter(secret -> result.objections().stream()
                        .anyMatch(objection -> objection.kind() == Objection.Kind.SECRET_VALUE
                                && (objection.reason() + ",").contains(" " + secret.name() + ",")))
                .map(KnownSecrets.Secret::value)
                .toList();
    }

    /** Keeps the commits of a job that the engine has given up, or hasn't put on its branch. */
    void setAside() {
        held.ending()
                .read()
                .ifPresent(ending -> LOG.warn(
                        "{} is released, though the engine hasn't taken its work{}",
                        held,
                        ending.head()
                                .map(head -> ". Its commits are kept as " + keep(head))
                                .orElse("")));
    }

    private String keep(String commit) {
        return ownClone().pastWork().keep(held.id().branch(), commit) + " in " + project.cloneFolder() + " on worker "
                + worker;
    }

    /** Deletes what was set up for a job that was never launched. */
    void abandon() {
        jobs().forget(held.id());
    }

    /** The output that follows the engine's marks, up to about so many bytes for each stream. */
    Stream<WorkerReport.Output> output(Map<String, Inquiry.Mark> marks, int most) {
        return project.folderOf(held.id()).streams().entrySet().stream()
                .filter(stream -> Files.isRegularFile(stream.getValue(), LinkOption.NOFOLLOW_LINKS))
                .flatMap(stream -> held
                        .spools
                        .computeIfAbsent(
                                stream.getKey(),
                                name -> new Spool(
                                        stream.getValue(),
                                        held.folder.resolve("spools").resolve(name),
                                        project.secrets))
                        .after(marks.getOrDefault(stream.getKey(), Inquiry.Mark.START), most)
                        .map(news -> new WorkerReport.Output(
                                held.claim.token(), stream.getKey(), news.offset(), news.bytes()))
                        .stream());
    }
}
