package dev.sluice.testing;

import static org.awaitility.Awaitility.await;

import dev.sluice.runner.Project;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.assembly.ProjectSecrets;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.temporal.WorkerConnection;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.runner.internal.worker.Worker;
import dev.sluice.runner.internal.worker.WorkerFolder;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** A worker in this process, on a real server, that a test can cut off, reconfigure and look into. */
public final class TestWorker implements AutoCloseable {
    private final TemporalExecutor temporal;
    private final WorkerFolder folder;
    private final int slots;
    private Project project;
    private volatile Worker worker;
    private volatile Consumer<WorkerStep> beforeStep = step -> {};
    private volatile int releasesBehind;
    private WorkerConnection connection;

    public TestWorker(TemporalExecutor temporal, Path state, int slots, Project project) {
        this.temporal = temporal;
        this.folder = WorkerFolder.lock(StateFolder.makePrivate(state));
        this.slots = slots;
        configure(project);
        connect();
    }

    public String name() {
        return folder.name();
    }

    public Worker worker() {
        return worker;
    }

    /** Restarts the worker, if this is another project. */
    public void configure(Project changed) {
        if (!changed.equals(project)) {
            if (worker != null) {
                worker.close();
            }
            project = changed;
            worker = new Worker(
                    folder,
                    slots,
                    List.of(project),
                    List.of(),
                    ProjectSecrets.of(List.of(project), folder.root(), System.getenv()));
        }
    }

    public void connect() {
        WorkerApi current = (WorkerApi) Proxy.newProxyInstance(
                WorkerApi.class.getClassLoader(), new Class<?>[] {WorkerApi.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("report")) {
                        Inquiry asked = (Inquiry) arguments[0];
                        arguments[0] = new Inquiry(asked.protocol() + releasesBehind, asked.engine(), asked.marks());
                    }
                    if (method.getName().equals("begin")) {
                        beforeStep.accept((WorkerStep) arguments[0]);
                    }
                    try {
                        return method.invoke(worker, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        connection = new WorkerConnection(temporal, name(), slots, current);
        connection.announce();
    }

    /** Returns once the engine has released its jobs. As a real worker does, it announces itself again if it is struck off. */
    public void returnUntilReleased() {
        connect();
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    connection.announce();
                    return worker.heldJobs() == 0;
                });
    }

    /** Sees each step that arrives. If it throws, the step never reaches the worker. */
    public void beforeStep(Consumer<WorkerStep> look) {
        beforeStep = look;
    }

    /** Has engines seem to speak a later protocol, or at 0 the same. */
    public void fallBehind(int releases) {
        releasesBehind = releases;
    }

    /** Its jobs go on. */
    public void cutOff() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    public Path projectFolder() {
        return StateFolder.project(folder.root(), project.name());
    }

    public Path worktree(String branch) {
        return projectFolder().resolve("worktrees").resolve(branch.replace('/', '+'));
    }

    /** Runs git in its clone. */
    public String git(String... arguments) {
        return TestRepository.gitIn(projectFolder().resolve("clone.git"), arguments);
    }

    /** Ends its jobs too. */
    @Override
    public void close() {
        cutOff();
        for (Path held : Disk.children(folder.root().resolve("held"))) {
            worker.begin(new WorkerStep.Release(
                            UUID.fromString(held.getFileName().toString()), false))
                    .join();
        }
        worker.close();
        folder.close();
    }
}
