package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.Diagnosis;
import dev.sluice.runner.Diagnosis.Level;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TemporalExecutor;
import dev.sluice.runner.internal.process.Daemons;
import dev.sluice.runner.internal.wire.Inquiry;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerDirectory;
import dev.sluice.runner.internal.wire.WorkerReport;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tries the server, and has each worker try what a project's jobs need of it. It places and releases nothing. */
record WorkerCheck(String project, TemporalExecutor settings, Supplier<WorkerDirectory> connect) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127\\.[\\d.]+|\\[::1]):\\d+");

    /** What one worker showed, and whether it would take a job of the project. */
    private record Visit(boolean serves, List<Diagnosis> found) {}

    List<Diagnosis> examine() {
        ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sluice-doctor"));
        try (WorkerDirectory directory = connect.get()) {
            List<CompletableFuture<Visit>> begun = directory.workers().stream()
                    .sorted()
                    .map(worker -> CompletableFuture.supplyAsync(() -> visit(worker, directory.api(worker)), threads))
                    .toList();
            List<Visit> visits = begun.stream().map(CompletableFuture::join).toList();
            long serving = visits.stream().filter(Visit::serves).count();
            Diagnosis count = serving == 0
                    ? found("workers", Level.FAILURE, Roster.NO_WORKER + Roster.remedy(settings.queue()))
                    : found(
                            "workers",
                            Level.OK,
                            serving + (serving == 1 ? " worker takes" : " workers take") + " its jobs");
            return Stream.concat(Stream.of(server(), count), visits.stream().flatMap(visit -> visit.found().stream()))
                    .toList();
        } catch (ServiceException | SluiceException e) {
            return List.of(found("executor", Level.FAILURE, String.valueOf(e.getMessage())));
        } finally {
            threads.shutdownNow();
        }
    }

    private Diagnosis server() {
        String answers = "Temporal answers at " + settings.address();
        return settings.usesTls() || LOOPBACK.matcher(settings.address()).matches()
                ? found("executor", Level.OK, answers)
                : found(
                        "executor",
                        Level.WARNING,
                        answers + ", without TLS. Whoever can reach it can read the code and give the workers jobs");
    }

    private Visit visit(String worker, WorkerApi api) {
        String subject = "worker " + worker;
        try {
            WorkerReport report = api.report(new Inquiry(Inquiry.PROTOCOL, Inquiry.VISITOR, Map.of()));
            if (report.draining() || !report.projects().contains(project)) {
                return new Visit(
                        false,
                        List.of(found(
                                subject,
                                Level.WARNING,
                                report.draining() ? "it is draining" : "it doesn't serve this project")));
            }
            StepReply reply = api.begin(new WorkerStep.Diagnose(UUID.randomUUID(), project))
                    .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
            return new Visit(
                    true,
                    reply instanceof StepReply.Findings findings
                            ? findings.all().stream()
                                    .map(it -> found(subject + " " + it.subject(), it.level(), it.message()))
                                    .toList()
                            : List.of(found(subject, Level.FAILURE, ((StepReply.Failed) reply).reason())));
        } catch (ServiceException | CompletionException e) {
            return new Visit(false, List.of(found(subject, Level.WARNING, "it doesn't answer: " + e.getMessage())));
        }
    }

    private Diagnosis found(String subject, Level level, String message) {
        return Diagnosis.of(project, subject, level, message);
    }
}
