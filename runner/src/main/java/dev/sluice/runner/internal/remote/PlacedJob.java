package dev.sluice.runner.internal.remote;

import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolder.Placement;
import dev.sluice.runner.internal.wire.Inquiry.Mark;
import dev.sluice.runner.internal.wire.Parcel;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The engine's record of a job that a worker has. It ends in one of two ways, and the first counts: the worker's parcel
 * arrives, or the job is given up.
 */
final class PlacedJob {
    /** For how long the worker has been out of touch, and when that was last counted, in milliseconds. */
    private record Silence(long length, long countedAt) {}

    final String project;
    final JobFolder job;
    final Placement placement;
    /** Only a report that was asked for after this can show that the worker lacks the job. */
    final long followedAt = System.nanoTime();

    volatile Optional<String> fetchFault = Optional.empty();

    private final AtomicBoolean ending = new AtomicBoolean();

    PlacedJob(String project, JobFolder job, Placement placement) {
        this.project = project;
        this.job = job;
        this.placement = placement;
    }

    static Optional<PlacedJob> of(String project, JobFolder job) {
        return job.placement().read().map(placement -> new PlacedJob(project, job, placement));
    }

    UUID token() {
        return placement.token();
    }

    /** Whether the job has ended, one way or another. A folder that can't be read says nothing. */
    boolean isOver() {
        return hasArrived()
                || taken().exists()
                || loss().exists()
                || job.result().exists()
                || Files.notExists(job.placement().file());
    }

    /** Whether the parcel is here, but its commits may yet be refused. The worker holds on to them meanwhile. */
    boolean awaitsCollection() {
        return hasArrived() && !taken().exists();
    }

    /** Whether the commits of the parcel that arrived are on the branch. */
    JobFolder.Entry<Boolean> taken() {
        return new JobFolder.Entry<>(job.path().resolve("taken.json"), Boolean.class);
    }

    /** Holds the parcel's files, until the job is collected. */
    Path arrival() {
        return job.path().resolve("arrival");
    }

    private boolean hasArrived() {
        return Files.exists(arrival());
    }

    void clearArrival() {
        if (hasArrived()) {
            taken().write(true);
            Disk.delete(arrival());
        }
    }

    /** Why the job was given up. */
    JobFolder.Entry<String> loss() {
        return new JobFolder.Entry<>(job.path().resolve("lost.json"), String.class);
    }

    boolean isEnding() {
        return ending.get();
    }

    /** Goes on from what an earlier call fetched. */
    void fetch(WorkerApi api, long bytes) {
        end(() -> {
            Parcel parcel = new Parcel(job.path().resolve("ending.zip"));
            while (parcel.size() < bytes) {
                long offset = parcel.size();
                parcel.add(offset, api.get(token(), offset));
            }
            parcel.unpack(arrival());
        });
    }

    void giveUp(String reason) {
        end(() -> loss().write(reason));
    }

    private void end(Runnable way) {
        if (ending.compareAndSet(false, true)) {
            try {
                if (!isOver()) {
                    way.run();
                }
            } finally {
                ending.set(false);
            }
        }
    }

    void askToStop() {
        Disk.replace(job.path().resolve("stop"), "");
    }

    boolean isAskedToStop() {
        return Files.exists(job.path().resolve("stop"));
    }

    /** Returns the whole silence. Of the time since the last count, which may be a tick ago, only so much counts. */
    Duration countSilence(Duration most) {
        long now = System.currentTimeMillis();
        long length = silence()
                .read()
                .map(known -> known.length() + Math.min(Math.abs(now - known.countedAt()), most.toMillis()))
                .orElse(0L);
        silence().write(new Silence(length, now));
        return Duration.ofMillis(length);
    }

    void endSilence() {
        Disk.delete(silence().file());
    }

    private JobFolder.Entry<Silence> silence() {
        return new JobFolder.Entry<>(job.path().resolve("silence.json"), Silence.class);
    }

    /** How much of each stream is here. */
    Map<String, Mark> marks() {
        Map<String, Mark> marks = new HashMap<>();
        job.streams().forEach((name, file) -> {
            long length = file.toFile().length();
            if (length > 0) {
                marks.put(name, Mark.in(file, length));
            }
        });
        return marks;
    }

    void add(WorkerReport.Output output) {
        Path file = job.streams().get(output.stream());
        if (file != null && !isOver()) {
            Disk.writeAt(file, output.offset(), output.bytes());
        }
    }
}
