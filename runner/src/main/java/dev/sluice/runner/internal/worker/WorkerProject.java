package dev.sluice.runner.internal.worker;

import dev.sluice.port.ServiceException;
import dev.sluice.port.Stage;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Project;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.internal.agent.Prompts;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.Beginnings;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.JobId;
import dev.sluice.runner.internal.job.LocalJobs;
import dev.sluice.runner.internal.sandbox.Confiner;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.store.StateFolder;
import dev.sluice.runner.internal.wire.WorkOrder;
import dev.sluice.workflow.JobOrder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** What a worker has for one project: its settings, which name every command that runs here, and a clone of its own. */
final class WorkerProject {
    /** A clone that follows one base, and the jobs that work in it. */
    record OnBase(Clone ownClone, LocalJobs jobs) {}

    final Project config;
    final KnownSecrets secrets;

    private final Path state;
    private final List<Path> hidden;
    private final Path folder;
    private final Map<Optional<String>, OnBase> byBase = new ConcurrentHashMap<>();
    private final Set<Semaphore> listeners = ConcurrentHashMap.newKeySet();

    /** Reads and writes nothing yet. */
    WorkerProject(Project project, Path state, List<Path> hidden, KnownSecrets secrets) {
        this.hidden = hidden;
        this.config = project;
        this.state = state;
        this.folder = StateFolder.project(state, project.name());
        this.secrets = secrets;
    }

    /** Refuses a template or a sandbox with which no job could run. */
    void check() {
        Prompts.check(config);
        new Confiner(config, state, folder, List::of).problem().ifPresent(problem -> {
            throw new SluiceException("in project " + config.name() + ", " + problem);
        });
    }

    /** The engine names the base, which may have changed since an earlier job. */
    OnBase onBase(String base) {
        return onBase(Optional.of(base));
    }

    /** Git gets no forge's token, even if this process has it, so a worker has only the access that it was given. */
    private OnBase onBase(Optional<String> base) {
        return byBase.computeIfAbsent(base, any -> {
            Clone clone = new Clone(folder, config.repo(), base, config.protectedPaths(), Optional::empty, secrets);
            Confiner confiner = new Confiner(config, state, folder, clone::lentToJobs, hidden);
            Runnable onJobEnd = () -> listeners.forEach(Semaphore::release);
            return new OnBase(
                    clone, new LocalJobs(config, folder, clone, confiner, Clock.systemUTC(), onJobEnd, List.of()));
        });
    }

    JobFolder folderOf(JobId job) {
        return JobFolders.in(folder).of(job);
    }

    Path cloneFolder() {
        return folder.resolve("clone.git");
    }

    /** Has the semaphore released whenever a job ends during the work. */
    void announcingEnds(Semaphore listener, Runnable work) {
        listeners.add(listener);
        try {
            work.run();
        } finally {
            listeners.remove(listener);
        }
    }

    /** For an engine's request that these settings can't meet. Another worker's may. */
    static ServiceException outdated(String difference) {
        return new ServiceException(
                ServiceException.Kind.UNAUTHORIZED,
                "the configuration differs from the engine's: " + difference + ". Update it, and restart the worker");
    }

    void requireFit(WorkOrder order) {
        JobOrder job = order.request().order();
        try {
            new Beginnings(config, onBase(order.branch().base()).ownClone()).refuseUnfit(job);
        } catch (ServiceException e) {
            throw outdated(String.valueOf(e.getMessage()));
        }
        if (job.stage().access() == Stage.Access.EDIT_LESSONS
                && !config.lessonPaths().containsAll(order.lessonPaths())) {
            throw outdated("lessonPaths lacks some of " + order.lessonPaths());
        }
    }

    List<Diagnosis> preflight() {
        if (config.preflight().isEmpty()) {
            throw outdated("it has no preflight");
        }
        return onBase(config.base())
                .jobs()
                .preflight()
                .map(failure -> found("preflight", Diagnosis.Level.FAILURE, failure))
                .stream()
                .toList();
    }

    List<Diagnosis> diagnose() {
        return Stream.concat(Stream.of(readRepository()), onBase(config.base()).jobs().diagnose().stream())
                .toList();
    }

    private Diagnosis readRepository() {
        try {
            onBase(config.base()).ownClone().repository().heads();
            return found("repository", Diagnosis.Level.OK, "git can read it");
        } catch (ServiceException e) {
            return found("repository", Diagnosis.Level.FAILURE, String.valueOf(e.getMessage()));
        }
    }

    private Diagnosis found(String subject, Diagnosis.Level level, String message) {
        return Diagnosis.of(config.name(), subject, level, message);
    }
}
