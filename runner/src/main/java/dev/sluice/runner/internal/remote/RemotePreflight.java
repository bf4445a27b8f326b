package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkerStep;
import dev.sluice.workflow.internal.Prose;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The preflight tells of the agents' surroundings, so it runs on a worker. It fails only if it fails on every one. */
record RemotePreflight(String project, Fleet fleet) {
    Optional<String> failure() {
        List<WorkerLink> workers = fleet.candidates(project).stream()
                .sorted(Comparator.comparingInt(Roster.Member::free).reversed())
                .flatMap(member -> fleet.link(member.name()).stream())
                .toList();
        Map<WorkerLink, StepReply> failed = new LinkedHashMap<>();
        for (WorkerLink worker : workers) {
            StepReply reply = worker.call(new WorkerStep.Preflight(UUID.randomUUID(), project), () -> true);
            if (reply instanceof StepReply.Findings findings && findings.all().isEmpty()) {
                failed.forEach(
                        (unfit, why) -> unfit.passOver(project, Prose.line(reason(unfit, why), 300), Placer.PASS_OVER));
                fleet.publish(false);
                return Optional.empty();
            }
            failed.put(worker, reply);
        }
        Map.Entry<WorkerLink, StepReply> first =
                failed.entrySet().stream().findFirst().orElseThrow(() -> new WorkerAway(Roster.NO_WORKER));
        if (first.getValue() instanceof StepReply.Failed couldNotRun) {
            throw new ServiceException(couldNotRun.kind(), reason(first.getKey(), couldNotRun));
        }
        return Optional.of(reason(first.getKey(), first.getValue()));
    }

    private static String reason(WorkerLink worker, StepReply reply) {
        return "on worker " + worker.name + ", "
                + (reply instanceof StepReply.Failed failed
                        ? failed.reason()
                        : ((StepReply.Findings) reply).all().get(0).message());
    }
}
