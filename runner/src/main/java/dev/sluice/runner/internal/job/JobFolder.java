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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job's files. Each step leaves its record whole or not at all, so a repeat carries on where a crash left off. */
public record JobFolder(JobId id, Path path) {
    static JobFolder in(Path branchFolder, JobId id) {
        return new JobFolder(id, branchFolder.resolve(Integer.toString(id.number())));
    }

    /** Where the job works, and the commit that it found there. A built-in stage has no task, and a job on a worker no directory. */
    public record Start(
            Stage stage, Optional<String> task, String ticket, String directory, String commit, String commitMessage) {
        boolean isElsewhere() {
            return directory.isEmpty();
        }

        Start in(Path folder) {
            return new Start(stage, task, ticket, folder.toString(), commit, commitMessage);
        }
    }

    /** The one worker that may run the job, the name under which it holds it, and the ticket. */
    public record Placement(String worker, UUID token, String key) {}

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
    public record Entry<T>(Path file, Class<T> type) {
        public boolean exists() {
            return Files.exists(file);
        }

        public Optional<T> read() {
            try {
                return Optional.of(Json.read(Files.readString(file), type));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            } catch (IOException e) {
                throw Disk.failure(e);
            }
        }

        public void write(T value) {
            Disk.replace(file, Json.write(value));
        }

        /** Does the step unless it has left its record. */
        public T once(Supplier<T> step) {
            return read().orElseGet(() -> {
                T value = step.get();
                write(value);
                return value;
            });
        }
    }

    public Entry<Start> start() {
        return new Entry<>(path.resolve("1-start.json"), Start.class);
    }

    public Entry<Placement> placement() {
        return new Entry<>(path.resolve("2-placement.json"), Placement.class);
    }

    Entry<Ready> ready() {
        return new Entry<>(path.resolve("2-ready.json"), Ready.class);
    }

    Entry<Callee> callee() {
        return new Entry<>(path.resolve("3-callee.json"), Callee.class);
    }

    public Entry<Answer> answer() {
        return new Entry<>(path.resolve("4-answer.json"), Answer.class);
    }

    public Entry<JobResult> result() {
        return new Entry<>(path.resolve("5-result.json"), JobResult.class);
    }

    public Supervised agent() {
        return new Supervised(path);
    }

    Supervised hook(Hook hook) {
        return new Supervised(path.resolve(hook.key()));
    }

    /** Holds a deploy watch's own checkout. */
    Path scratch() {
        return path.resolve("checkout");
    }

    /** The streams of the hooks that have run and of the agent, in the order of running. The agent's may not exist. */
    public List<Path> logs() {
        return streams(run -> run.equals(agent()) || hasBegun(run));
    }

    /** Every stream that a job can have, by its path within the folder. */
    public Map<String, Path> streams() {
        return streams(run -> true).stream()
                .collect(Collectors.toMap(file -> path.relativize(file).toString(), file -> file));
    }

    /** The streams and the prompt, which come back from a worker. */
    public Map<String, Path> texts() {
        Map<String, Path> texts = new HashMap<>(streams());
        texts.put(path.relativize(agent().stdin()).toString(), agent().stdin());
        return texts;
    }

    private List<Path> streams(Predicate<Supervised> wanted) {
        return runs().filter(wanted)
                .flatMap(run -> Stream.of(run.stdout(), run.stderr()))
                .toList();
    }

    private Stream<Supervised> runs() {
        return Stream.of(hook(Hook.AFTER_CREATE), hook(Hook.BEFORE_RUN), agent(), hook(Hook.AFTER_RUN));
    }

    /** A supervisor claims its folder before it makes the streams, and only the streams come back from a worker. */
    private static boolean hasBegun(Supervised run) {
        return run.wasLaunched() || Files.exists(run.stdout()) || Files.exists(run.stderr());
    }

    boolean wasLaunched() {
        return runs().anyMatch(JobFolder::hasBegun) || runsInHost() || answer().exists();
    }

    /** Whether starting the job again would do nothing. */
    public boolean isPastItsStart() {
        return wasCalled() || placement().exists() || answer().exists() || result().exists();
    }

    boolean runsInHost() {
        return callee().read().filter(callee -> callee.hostPid().isPresent()).isPresent();
    }

    boolean wasCalled() {
        return agent().wasLaunched() || runsInHost();
    }
}
