package dev.sluice.simulators.github;

import dev.sluice.simulators.github.Checks.WorkflowRun;
import dev.sluice.testkit.BareRepository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A workflow named CI whose jobs a test scripts. It runs by itself on each open pull request's head, each tip of a base,
 * each merge group and each rerun. A push is noticed at the next request.
 */
public final class Ci {
    private final Hub hub;
    private final Checks checks;
    private final PullRequests pulls;
    private final Map<String, Function<Build, Optional<String>>> jobs = new LinkedHashMap<>();
    private final List<Build> builds = new ArrayList<>();
    private final Map<List<String>, Integer> attempts = new HashMap<>();
    private final List<Runnable> held = new ArrayList<>();
    private Predicate<Build> holding = build -> false;

    Ci(Hub hub, Checks checks, PullRequests pulls) {
        this.hub = hub;
        this.checks = checks;
        this.pulls = pulls;
    }

    /**
     * One run of the workflow.
     *
     * @param event pull_request, push (to a base) or merge_group
     * @param attempt 1, and one more for each rerun
     */
    public record Build(BareRepository git, String commit, String event, int attempt) {
        public List<String> files() {
            return git.files(commit);
        }

        public boolean has(String file) {
            return files().contains(file);
        }

        /** A file's content without surrounding space, or nothing if the commit lacks it. */
        public String read(String file) {
            return has(file) ? git.run("show", commit + ":" + file) : "";
        }
    }

    /** Adds or replaces a job, which passes where the predicate holds. */
    public void job(String name, Predicate<Build> passes) {
        jobWithLog(name, build -> passes.test(build) ? Optional.empty() : Optional.of(name + " failed"));
    }

    /** Adds or replaces a job, which fails with the log that the function returns, and passes if there is none. */
    public void jobWithLog(String name, Function<Build, Optional<String>> failure) {
        synchronized (hub.lock) {
            jobs.put(name, failure);
        }
    }

    /** Keeps the builds that start from now on, and match, in progress. */
    public void hold(Predicate<Build> which) {
        synchronized (hub.lock) {
            holding = which;
        }
    }

    /** Finishes the builds that are held. Later ones are held as before. */
    public void finishHeld() {
        synchronized (hub.lock) {
            follow();
            held.forEach(Runnable::run);
            held.clear();
        }
    }

    /** Finishes the builds that are held, and holds no more. */
    public void release() {
        hold(build -> false);
        finishHeld();
    }

    /** Every build that has started, oldest first. */
    public List<Build> builds() {
        synchronized (hub.lock) {
            follow();
            return List.copyOf(builds);
        }
    }

    void follow() {
        if (jobs.isEmpty()) {
            return;
        }
        pulls.followPushes();
        Set<String> bases = new LinkedHashSet<>(Set.of(hub.git.defaultBranch()));
        for (Pull pull : hub.pulls.primary().values()) {
            bases.add(pull.base());
            if (pulls.state(pull).equals("OPEN")) {
                start(pull.head(), "pull_request");
            }
        }
        bases.forEach(base -> hub.git.tip(base).ifPresent(tip -> start(tip, "push")));
    }

    /** Does nothing for a commit that this event has built before. */
    void start(String commit, String event) {
        if (!jobs.isEmpty() && !attempts.containsKey(List.of(commit, event))) {
            WorkflowRun run = checks.startWorkflowOn(event, commit, "CI");
            run.onRerun(failed -> build(run, commit, event, failed));
            build(run, commit, event, List.copyOf(jobs.keySet()));
        }
    }

    private void build(WorkflowRun run, String commit, String event, List<String> names) {
        Build build = new Build(hub.git, commit, event, attempts.merge(List.of(commit, event), 1, Integer::sum));
        builds.add(build);
        Runnable finish = () -> {
            for (String name : names) {
                Optional<String> failure =
                        Objects.requireNonNull(jobs.get(name)).apply(build);
                run.job(name, failure.isPresent() ? "FAILURE" : "SUCCESS", failure.orElse(""));
            }
            run.finish();
        };
        if (holding.test(build)) {
            names.forEach(name -> run.job(name, "IN_PROGRESS", ""));
            held.add(finish);
        } else {
            finish.run();
        }
    }
}
