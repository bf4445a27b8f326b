package dev.sluice.runner.internal.log;

import dev.sluice.port.Stage;
import dev.sluice.runner.JobStatus;
import dev.sluice.runner.internal.secret.KnownSecrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads a job's standard output as the command line and the dashboard do. */
public final class LogFiles {
    private LogFiles() {}

    /** The file's folder is named after its job's number. */
    public static LogFile of(Path stdout, boolean running, KnownSecrets secrets) {
        JobStatus job = JobStatus.builder()
                .project("shop")
                .key("T-1")
                .number(Integer.parseInt(stdout.getParent().getFileName().toString()))
                .stage(Stage.DEVELOP)
                .startedAt(Instant.EPOCH)
                .running(running)
                .addLogs(stdout)
                .build();
        return new JobLog(job, secrets).files().get(0);
    }

    public static List<LogEntry> entries(LogFile file) {
        Stretch stretch = file.after(Place.START);
        List<LogEntry> entries = new ArrayList<>(stretch.entries());
        while (!stretch.last()) {
            stretch = file.after(stretch.to());
            entries.addAll(stretch.entries());
        }
        entries.addAll(stretch.unfinished());
        return entries;
    }

    /** Each entry of an ended job as its kind and its parts that aren't empty. */
    public static List<String> outline(Path stdout) {
        return entries(of(stdout, false, KnownSecrets.NONE)).stream()
                .map(LogFiles::outline)
                .toList();
    }

    static String outline(LogEntry entry) {
        List<String> parts =
                new ArrayList<>(List.of(entry.kind().name(), entry.label(), entry.subject(), entry.text()));
        entry.step().ifPresent(step -> parts.addAll(List.of(step.state().name(), step.outcome(), step.result())));
        parts.removeIf(String::isEmpty);
        return (entry.delegated() ? "> " : "") + String.join("|", parts);
    }

    static String raw(LogFile file) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new RawCopy(out).finish(file);
        return out.toString(StandardCharsets.UTF_8);
    }
}
