package dev.sluice.runner.internal.remote;

import dev.sluice.runner.WorkerStatus;
import dev.sluice.runner.internal.job.Capacity.Staffing;
import dev.sluice.runner.internal.job.JobId;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The workers at one moment. It is stored, so that other processes can explain a wait without calling the server.
 *
 * @param fault why the server can't be asked for them
 */
record Roster(Optional<String> fault, List<Member> members) {
    static final String NO_WORKER = "no worker is there to take a job";

    /**
     * One worker.
     *
     * @param silence why it doesn't answer
     * @param taken its slots that are in use, less those of the jobs that this engine is still handing over
     * @param offers the project of each of those jobs
     * @param passedOver by project, the fault for which it gets that project's jobs only if no other worker is sound
     */
    record Member(
            String name,
            Optional<String> silence,
            boolean draining,
            int slots,
            int taken,
            List<String> offers,
            Set<String> projects,
            Map<String, Fault> passedOver,
            List<Job> jobs) {
        boolean serves(String project) {
            return silence.isEmpty() && !draining && projects.contains(project);
        }

        int free() {
            return Math.max(0, slots - taken);
        }

        /** The engine counts a project's own starts itself, from the moment that it begins them. */
        int freeFor(String project) {
            return Math.max(0, free() - offers.size() + Collections.frequency(offers, project));
        }

        WorkerStatus shown() {
            WorkerStatus.State state = silence.isPresent()
                    ? WorkerStatus.State.UNREACHABLE
                    : draining
                            ? WorkerStatus.State.DRAINING
                            : free() == 0 ? WorkerStatus.State.FULL : WorkerStatus.State.READY;
            return new WorkerStatus(
                    name,
                    state,
                    slots,
                    jobs.stream()
                            .map(job -> new WorkerStatus.Job(job.project(), job.key()))
                            .toList(),
                    silence.or(() -> passedOver.values().stream()
                                    .map(Fault::reason)
                                    .sorted()
                                    .findFirst())
                            .or(() -> jobs.stream()
                                    .flatMap(job -> job.delay().stream())
                                    .findFirst()));
        }
    }

    record Fault(String reason, Instant until) {}

    /** One of this engine's jobs, and why it may not be getting on. */
    record Job(String project, JobId id, String key, Optional<String> delay) {}

    /** The workers that a project's next job may go to, if they have room. */
    List<Member> candidates(String project) {
        List<Member> serving =
                members.stream().filter(member -> member.serves(project)).toList();
        List<Member> sound = serving.stream()
                .filter(member -> !member.passedOver().containsKey(project))
                .toList();
        return sound.isEmpty() ? serving : sound;
    }

    Staffing staffing(String project, String queue) {
        List<Member> candidates = candidates(project);
        Map<JobId, String> delays = new HashMap<>();
        members.stream()
                .flatMap(member -> member.jobs().stream())
                .filter(job -> job.project().equals(project))
                .forEach(job -> job.delay().ifPresent(delay -> delays.put(job.id(), delay)));
        return new Staffing(
                true,
                candidates.stream().mapToInt(member -> member.freeFor(project)).sum(),
                candidates.isEmpty() ? Optional.of(absence(project, queue)) : Optional.empty(),
                delays);
    }

    private String absence(String project, String queue) {
        return fault.map(reason -> "no worker can be reached, since " + reason)
                .orElseGet(() -> NO_WORKER
                        + members.stream()
                                .map(member -> excuse(member, project))
                                .reduce((one, other) -> one + "; " + other)
                                .map(excuses -> " (" + excuses + ")")
                                .orElse("")
                        + remedy(queue));
    }

    static String remedy(String queue) {
        return ". Start one with `sluice worker`, on the queue " + queue;
    }

    private static String excuse(Member member, String project) {
        return member.silence()
                .orElse(member.name() + (member.draining() ? " is draining" : " doesn't serve project " + project));
    }
}
