package dev.sluice.runner.simulation;

import dev.sluice.port.Answer;
import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.Jobs;
import dev.sluice.runner.simulation.Commit.Kind;
import dev.sluice.workflow.JobOrder;
import dev.sluice.workflow.JobResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Jobs that take simulated time, and outlive the runner as real ones do. */
final class SimulatedJobs implements Jobs {
    static final class Job {
        final JobOrder order;
        final Commit start;
        boolean running = true;
        boolean stopped;
        /** Git can never commit what it left. */
        boolean uncollectable;

        JobResult result;

        Job(JobOrder order, Commit start) {
            this.order = order;
            this.start = start;
        }
    }

    private final Scene scene;
    private final Team team;
    private final SimulatedAgent agent;

    SimulatedJobs(Scene scene, Team team) {
        this.scene = scene;
        this.team = team;
        this.agent = new SimulatedAgent(scene);
    }

    /** These have no hooks to end. A stop may come before the last look at {@code wanted}, or just after the launch. */
    @Override
    public boolean start(JobRequest request, BooleanSupplier wanted) {
        Item item = team.item(request.branch());
        JobOrder order = request.order();
        if (!item.jobs.containsKey(order.number())) {
            team.repository.wire.mayReject(item.key);
        }
        team.repository.wire.write(item.key, "start job " + order.number() + ", " + order.stage(), () -> {
            if (!item.jobs.containsKey(order.number())) {
                item.referee.sluiceAsksFor(request);
                if (!wanted.getAsBoolean()) {
                    return true;
                }
            }
            item.referee.sluiceStarts(order);
            item.jobs.computeIfAbsent(order.number(), number -> launch(item, request));
            return true;
        });
        return true;
    }

    private Job launch(Item item, JobRequest request) {
        boolean watches = request.order().stage() == Stage.WATCH;
        Job job = new Job(
                request.order(),
                watches
                        ? team.repository.add(Kind.BASE, team.base.tip())
                        : team.repository.refresh(item, request.mergedHeads()));
        job.uncollectable = !watches && scene.weather.strikes(Fault.REJECTED);
        scene.time.after(scene.dice.seconds(0, scene.dice.chance(0.5) ? 10 : 180), () -> job.running = false);
        return job;
    }

    @Override
    public boolean hasEnded(JobId id) {
        Job job = team.item(id.branch()).jobs.get(id.number());
        return job == null || !job.running;
    }

    @Override
    public JobResult collect(JobId id) {
        Item item = team.item(id.branch());
        return onDisk(() -> {
            Job job = item.jobs.get(id.number());
            scene.require(
                    job != null && !job.running,
                    Property.NO_JOB_REPEATED_OR_ORPHANED,
                    item.key,
                    "a job was collected that never started or still runs");
            if (job.result == null) {
                job.result = agent.finish(item, job);
                scene.note(
                        item.key,
                        "job " + id.number() + " ended at " + job.result.head() + ": " + job.result.summary());
                if (job.uncollectable) {
                    item.referee.jobWasPaid(job);
                } else {
                    item.referee.jobEnded(job);
                }
            }
            if (job.uncollectable) {
                throw new ServiceException(ServiceException.Kind.REJECTED, "git can't commit it");
            }
            return job.result;
        });
    }

    @Override
    public void stop(JobId id) {
        Item item = team.item(id.branch());
        onDisk(() -> {
            Job job = item.jobs.get(id.number());
            if (job != null) {
                scene.note(item.key, "Sluice: stop job " + id.number());
                job.running = false;
                job.stopped = true;
                if (job.result == null) {
                    job.result = agent.interrupt(item, job);
                    item.referee.jobWasPaid(job);
                }
                if (job.uncollectable) {
                    throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "git can't commit it");
                }
            }
            return true;
        });
    }

    @Override
    public void dropWorktree(String branch, boolean merged) {
        Item item = team.item(branch);
        onDisk(() -> {
            item.referee.sluiceDropsWorktree();
            if (merged) {
                item.local = null;
            }
            return true;
        });
    }

    @Override
    public Optional<String> preflight() {
        return onDisk(() -> Optional.of("not logged in").filter(failure -> scene.weather.strikes(Fault.REJECTED)));
    }

    @Override
    public Optional<Answer> answer(JobId id) {
        return Optional.ofNullable(team.item(id.branch()).jobs.get(id.number()))
                .map(job -> job.result)
                .flatMap(JobResult::answer);
    }

    @Override
    public boolean wasLaunched(JobId id) {
        return team.item(id.branch()).jobs.containsKey(id.number());
    }

    @Override
    public List<Path> logs(JobId id) {
        return List.of();
    }

    @Override
    public void forget(JobId job) {}

    @Override
    public void close() {}

    /** Work that needs no network. */
    private <T> T onDisk(Supplier<T> work) {
        scene.boundary.run();
        if (scene.weather.strikes(Fault.UNAVAILABLE)) {
            throw new ServiceException(ServiceException.Kind.UNAVAILABLE, "the disk is busy");
        }
        T result = work.get();
        scene.boundary.run();
        return result;
    }
}
