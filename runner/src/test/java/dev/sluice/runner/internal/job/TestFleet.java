package dev.sluice.runner.internal.job;

import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.WorkerStatus;
import dev.sluice.runner.internal.remote.Fleet;
import dev.sluice.runner.internal.remote.RemoteJobs;
import dev.sluice.runner.internal.temporal.TemporalDirectory;
import dev.sluice.testing.Confiners;
import dev.sluice.testing.Rig;
import dev.sluice.testing.TemporalServer;
import dev.sluice.testing.TestWorker;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The engine's side of one test's workers, which the test puts together as the engine would. */
final class TestFleet implements AutoCloseable {
    final TemporalServer server = TemporalServer.shared();
    final TemporalExecutor.Builder settings = server.newQueue();
    final List<TestWorker> workers = new ArrayList<>();
    Capacity capacity;

    private final JobsFixture test;

    TestFleet(JobsFixture test) {
        this.test = test;
    }

    TestWorker addWorker(int slots, Project project) {
        TestWorker worker =
                new TestWorker(settings.build(), test.root.resolve("worker " + workers.size()), slots, project);
        workers.add(worker);
        return worker;
    }

    /** Ends the last engine, and returns another once it has found this many workers. */
    Jobs open(Project project, int workers) {
        if (test.jobs != null) {
            test.jobs.close();
        }
        TemporalExecutor temporal = settings.build();
        Path folder = test.projectFolder();
        Fleet fleet = new Fleet(
                temporal,
                test.root,
                Map.of(project.name(), JobFolders.in(folder)),
                project.enabled() ? Set.of() : Set.of(project.name()),
                () -> TemporalDirectory.connect(temporal),
                test.endings::release);
        capacity = fleet.capacity(project.name());
        capacity.follow();
        awaitWorkers(workers);
        return new RemoteJobs(
                project,
                folder,
                test.clone,
                Confiners.of(project, folder, test.clone),
                Clock.systemUTC(),
                fleet,
                test.endings::release);
    }

    void awaitWorkers(int count) {
        Rig.until(() -> capacity.now().isKnown()
                && capacity.workers().stream()
                                .filter(worker -> worker.state() != WorkerStatus.State.UNREACHABLE)
                                .count()
                        == count);
    }

    @Override
    public void close() {
        if (test.jobs != null) {
            test.jobs.close();
        }
        workers.forEach(TestWorker::close);
    }
}
