package dev.sluice.simulators.github;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Acts as CI. Every report is kept, so a rerun stands beside the run that it replaces. */
public final class Checks {
    private final Hub hub;
    private final List<Report> reports = new ArrayList<>();
    private Consumer<String> onHead = commit -> {};

    Checks(Hub hub) {
        this.hub = hub;
    }

    /** Has CI react to each commit that becomes a pull request's head from now on. */
    public void onEachHead(Consumer<String> ci) {
        synchronized (hub.lock) {
            onHead = ci;
        }
    }

    public void pass(String commit, String name) {
        run(commit, name, "SUCCESS");
    }

    /** A failed run of some app's check, with this summary. */
    public void fail(String commit, String name, String summary) {
        add(commit, Source.APP, Trigger.NONE, name, "FAILURE", summary);
    }

    /** A run of some app's check. The outcome is a conclusion such as SKIPPED, or a status such as QUEUED. */
    public void run(String commit, String name, String outcome) {
        add(commit, Source.APP, Trigger.NONE, name, outcome, "");
    }

    /** A job of GitHub Actions, which has a log and no summary. */
    public void job(String commit, String workflow, String name, String outcome, String log) {
        jobOn("pull_request", commit, workflow, name, outcome, log);
    }

    /** The same, in a run that this event started. */
    public void jobOn(String event, String commit, String workflow, String name, String outcome, String log) {
        add(commit, Source.ACTIONS, new Trigger(workflow, event), name, outcome, log);
    }

    /** A commit status: EXPECTED, PENDING, SUCCESS, FAILURE or ERROR. */
    public void status(String commit, String context, String state, String description) {
        add(commit, Source.STATUS, Trigger.NONE, context, state, description);
    }

    void headSeen(String commit) {
        onHead.accept(commit);
    }

    List<Report> on(String commit) {
        return reports.stream().filter(report -> report.commit().equals(commit)).toList();
    }

    /** As protection sees it, for which a skipped check passes. */
    boolean passed(String commit, String name) {
        return on(commit).stream()
                .filter(report -> report.name().equals(name))
                .reduce((earlier, later) -> later)
                .filter(report -> Set.of("SUCCESS", "NEUTRAL", "SKIPPED").contains(report.outcome()))
                .isPresent();
    }

    Optional<String> log(long id) {
        return reports.stream()
                .filter(report -> report.id() == id && report.source() == Source.ACTIONS)
                .map(Report::output)
                .findFirst();
    }

    private void add(String commit, Source source, Trigger trigger, String name, String outcome, String output) {
        synchronized (hub.lock) {
            reports.add(new Report(hub.nextId(), hub.stamp(), commit, source, trigger, name, outcome, output));
            hub.deliver(source == Source.STATUS ? "status" : "check_run", Map.of("sha", commit, "name", name));
        }
    }

    enum Source {
        APP,
        ACTIONS,
        STATUS
    }

    record Trigger(String workflow, String event) {
        static final Trigger NONE = new Trigger("", "");
    }

    record Report(
            int id,
            Instant at,
            String commit,
            Source source,
            Trigger trigger,
            String name,
            String outcome,
            String output) {}
}
