package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.JobStatus;
import dev.sluice.runner.internal.log.JobLog;
import dev.sluice.runner.internal.log.LogEntry;
import dev.sluice.runner.internal.log.LogFile;
import dev.sluice.runner.internal.log.Stretch;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The part of a ticket's page that shows its jobs' output. */
record LogPanel(
        Tile tile,
        List<JobStatus> jobs,
        JobStatus job,
        List<String> errors,
        List<Pane> panes,
        Optional<LogEntry> answer) {

    /** One of the job's files, and its last stretch unless the page's script will fetch that. */
    record Pane(String name, String title, long bytes, boolean open, Optional<Stretch> end) {
        String size() {
            if (bytes < 1 << 20) {
                return bytes < 1 << 10 ? bytes + " B" : (bytes >> 10) + " KB";
            }
            return String.format(Locale.ROOT, "%.1f MB", bytes / (double) (1 << 20));
        }
    }

    /** The agent's streams come first. The others are folded where it has told its own story. */
    static LogPanel of(Tile tile, List<JobStatus> jobs, JobLog log, boolean withEntries) {
        List<LogFile> files = log.files().stream()
                .filter(file -> file.size() > 0)
                .sorted(Comparator.comparing(LogFile::isHooks))
                .toList();
        boolean hasEvents = files.stream().anyMatch(LogFile::holdsEvents);
        boolean onlyHooks = files.stream().allMatch(LogFile::isHooks);
        List<Pane> panes = files.stream()
                .map(file -> new Pane(
                        file.name(),
                        file.title(),
                        file.size(),
                        file.isAgentsOutput() || (file.isHooks() ? onlyHooks : !hasEvents),
                        withEntries ? Optional.of(file.last()) : Optional.empty()))
                .toList();
        return new LogPanel(tile, jobs, log.job(), log.errors(), panes, log.separateAnswer());
    }

    /** Where the job's routes begin. */
    String source() {
        return tile.path() + "/jobs/" + job.number();
    }
}
