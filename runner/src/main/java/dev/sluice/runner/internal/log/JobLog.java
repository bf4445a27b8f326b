package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.runner.internal.process.Tail;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** All that one job has left to read. It needs nothing but the files that {@link JobStatus} names. */
public final class JobLog {
    private static final int QUOTABLE_BYTES = 4 << 10;

    private final JobStatus job;
    private final LogSecrets secrets;

    public JobLog(JobStatus job, KnownSecrets secrets) {
        this.job = job;
        this.secrets = new LogSecrets(secrets);
    }

    public JobStatus job() {
        return job;
    }

    /** The streams, in the order in which they ran. Some may be empty. */
    public List<LogFile> files() {
        return job.logs().stream()
                .map(path -> new LogFile(path, hook(path), job.running(), secrets))
                .toList();
    }

    public static boolean isCollected(JobStatus job) {
        return job.answerFile().isPresent();
    }

    /** False until the job is collected. */
    public static boolean hasFailed(JobStatus job) {
        return stored(job).filter(answer -> answer.hasNonNull("failure")).isPresent();
    }

    /** Why the job failed. Until it is collected, these are the errors that its events end with. */
    public List<String> errors() {
        Optional<JsonNode> stored = stored(job);
        if (stored.isEmpty() && !job.running()) {
            return files().stream()
                    .filter(LogFile::holdsEvents)
                    .flatMap(file -> file.last().entries().stream()
                            .filter(entry -> entry.kind() == Kind.ERROR || entry.kind() == Kind.ANSWER)
                            .reduce((earlier, later) -> later)
                            .stream())
                    .filter(entry -> entry.kind() == Kind.ERROR)
                    .map(LogEntry::text)
                    .toList();
        }
        return stored.filter(answer -> answer.hasNonNull("failure")).map(this::reason).stream()
                .toList();
    }

    /** The answer of an agent whose output doesn't hold it. */
    public Optional<LogEntry> separateAnswer() {
        return stored(job)
                .filter(answer -> FinalAnswer.is(answer) && files().stream().noneMatch(LogFile::holdsEvents))
                .map(answer -> {
                    Entries entries = new Entries(secrets);
                    entries.add(FinalAnswer.of(answer));
                    return entries.take().get(0);
                });
    }

    /** Without the last lines of the output that it quotes, since the whole output is shown with it. */
    private String reason(JsonNode answer) {
        String[] parts =
                secrets.readable(answer.path("text").asText("")).strip().split("\n\n", 2);
        if (parts.length < 2) {
            return parts[0].isEmpty() ? "The agent gave no reason." : parts[0];
        }
        String ends = job.logs().stream()
                .map(path -> secrets.readable(Tail.of(path, QUOTABLE_BYTES)))
                .collect(Collectors.joining("\n"));
        return Prose.paragraphs(
                parts[0],
                parts[1].lines()
                        .filter(line -> line.isEmpty() || !(line.startsWith("…") || ends.contains(line.strip())))
                        .collect(Collectors.joining("\n")));
    }

    private static Optional<JsonNode> stored(JobStatus job) {
        return job.answerFile().flatMap(Disk::read).flatMap(Events::parse);
    }

    /** The agent's output is in the job's own folder, and each hook's in one below it. */
    private String hook(Path path) {
        String folder = path.getName(path.getNameCount() - 2).toString();
        return folder.equals(String.valueOf(job.number())) ? "" : folder;
    }
}
