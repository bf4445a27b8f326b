package dev.sluice.runner.internal.job;

import dev.sluice.port.Answer;
import dev.sluice.port.Stage;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Supervised;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** One job's files. Each step leaves its record whole or not at all, so a repeat carries on where a crash left off. */
record JobFolder(JobId id, Path path) {
    static JobFolder in(Path branchFolder, JobId id) {
        return new JobFolder(id, branchFolder.resolve(Integer.toString(id.number())));
    }

    /** Where the job works, and the commit that it found there. A built-in stage has no task. */
    record Start(
            Stage stage, Optional<String> task, String ticket, String directory, String commit, String commitMessage) {}

    /** Who was called, which the configuration may have changed by the time that the job is collected. */
    record Callee(Optional<AgentProgram.Type> program, OptionalLong hostPid, Optional<Instant> hostStartedAt) {
        static final Callee VERIFY_COMMAND = new Callee(Optional.empty(), OptionalLong.empty(), Optional.empty());

        static Callee of(AgentProgram.Type program) {
            return new Callee(Optional.of(program), OptionalLong.empty(), Optional.empty());
        }

        static Callee in(ProcessHandle host) {
            return new Callee(
                    Optional.empty(), OptionalLong.of(host.pid()), host.info().startInstant());
        }
    }

    /** The prompt is written, and the base is merged in with these conflicts. */
    record Ready(List<String> conflicts) {}

    /** A record that is kept as a JSON file. */
    record Entry<T>(Path file, Class<T> type) {
        boolean exists() {
            return Files.exists(file);
        }

        Optional<T> read() {
            try {
                return Optional.of(Json.read(Files.readString(file), type));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            } catch (IOException e) {
                throw Disk.failure(e);
            }
        }

        void write(T value) {
            Disk.replace(file, Json.write(value));
        }

        /** Does the step unless it has left its record. */
        T once(Supplier<T> step) {
            return read().orElseGet(() -> {
                T value = step.get();
                write(value);
                return value;
            });
        }
    }

    Entry<Start> start() {
        return new Entry<>(path.resolve("1-start.json"), Start.class);
    }

    Entry<Ready> ready() {
        return new Entry<>(path.resolve("2-ready.json"), Ready.class);
    }

    Entry<Callee> callee() {
        return new Entry<>(path.resolve("3-callee.json"), Callee.class);
    }

    Entry<Answer> answer() {
        return new Entry<>(path.resolve("4-answer.json"), Answer.class);
    }

    Entry<JobResult> result() {
        return new Entry<>(path.resolve("5-result.json"), JobResult.class);
    }

    Supervised agent() {
        return new Supervised(path);
    }

    Supervised hook(Hook hook) {
        return new Supervised(path.resolve(hook.key()));
    }

    /** Holds a deploy watch's own checkout. */
    Path scratch() {
        return path.resolve("checkout");
    }

    boolean runsInHost() {
        return callee().read().filter(callee -> callee.hostPid().isPresent()).isPresent();
    }

    boolean wasCalled() {
        return agent().wasLaunched() || runsInHost();
    }
}
