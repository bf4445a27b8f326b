package dev.sluice.runner.internal.remote;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.git.Clone;
import dev.sluice.runner.internal.job.JobFolder;
import dev.sluice.runner.internal.job.JobFolder.Placement;
import dev.sluice.runner.internal.job.JobFolder.Start;
import dev.sluice.runner.internal.job.JobFolders;
import dev.sluice.runner.internal.job.JobRequest;
import dev.sluice.runner.internal.job.WorkerAway;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.runner.internal.wire.Parcel;
import dev.sluice.runner.internal.wire.StepReply;
import dev.sluice.runner.internal.wire.WorkOrder;
import dev.sluice.runner.internal.wire.WorkerApi;
import dev.sluice.runner.internal.wire.WorkerStep;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a job to a worker that has room. Nothing is paid for until the placement is stored, and only the worker that it names
 * is ever told to launch. So any earlier step may be given up, or tried on another worker.
 */
record Placer(String project, JobFolders folders, Clone ownClone, Fleet fleet) {
    private static final Logger LOG = LoggerFactory.getLogger(Placer.class);
    private static final Duration PASS_OVER = Duration.ofMinutes(5);

    /** A worker's own fault, which another may not have. */
    private static final class Unfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final ServiceException.Kind kind;

        Unfit(ServiceException.Kind kind, String message) {
            super(message, null, false, false);
            this.kind = kind;
        }
    }

    /** Returns false if no worker took it. A fault that every worker has is thrown, as this machine's would be. */
    boolean place(JobFolder job, JobRequest request, Start start, BooleanSupplier wanted) {
        WorkOrder order = new WorkOrder(
                request.withoutSecrets(ownClone.secrets()),
                ownClone.handover(request.branch()).state(start.commit()),
                fleet.settings.maxTransferMb());
        Set<String> tried = new HashSet<>();
        while (wanted.getAsBoolean()) {
            Optional<Fleet.Offer> next = fleet.offer(
                    project, Placements.home(folders, request.branch()).read(), tried);
            if (next.isEmpty()) {
                return false;
            }
            WorkerLink worker = next.get().link();
            tried.add(worker.name);
            try {
                if (handOver(next.get(), job, start, order, wanted)) {
                    return true;
                }
            } catch (WorkerAway away) {
                LOG.debug("{} isn't placed: {}", start.ticket(), away.getMessage());
            } catch (Unfit fault) {
                worker.passOver(project, String.valueOf(fault.getMessage()), PASS_OVER);
                if (fleet.candidates(project).stream().allMatch(member -> tried.contains(member.name()))) {
                    throw new ServiceException(fault.kind, String.valueOf(fault.getMessage()));
                }
            } finally {
                fleet.close(next.get());
            }
        }
        return false;
    }

    private boolean handOver(Fleet.Offer offer, JobFolder job, Start start, WorkOrder order, BooleanSupplier wanted) {
        WorkerLink worker = offer.link();
        String key = start.ticket();
        WorkerStep claim = new WorkerStep.Claim(
                offer.token(),
                fleet.engineId(),
                project,
                job.id(),
                key,
                order.branch().base(),
                order.branch().commits());
        if (!(take(worker, claim, wanted) instanceof StepReply.Holding holding)) {
            return false;
        }
        send(offer, job, order, holding.commits(), wanted);
        take(worker, new WorkerStep.SetUp(offer.token()), wanted);
        if (!wanted.getAsBoolean()) {
            return false;
        }
        if (!start.stage().verifiesDeploy()) {
            Placements.home(folders, job.id().branch()).write(worker.name);
        }
        Placement placement = new Placement(worker.name, offer.token(), key);
        job.start().write(start);
        job.placement().write(placement);
        worker.attend(fleet.placements.follow(new PlacedJob(project, job, placement)));
        return true;
    }

    private static StepReply take(WorkerLink worker, WorkerStep step, BooleanSupplier wanted) {
        StepReply reply = worker.call(step, wanted);
        if (reply instanceof StepReply.Failed failed) {
            String reason = "on worker " + worker.name + ", " + failed.reason();
            throw failed.kind() == ServiceException.Kind.REJECTED
                    ? ServiceException.rejected(reason)
                    : new Unfit(failed.kind(), reason);
        }
        return reply;
    }

    private void send(Fleet.Offer offer, JobFolder job, WorkOrder order, List<String> theirs, BooleanSupplier wanted) {
        Path scratch = job.path().resolve("departure");
        try {
            Map<String, Path> files =
                    new HashMap<>(ownClone.packs().pack(order.branch().commits(), theirs, scratch));
            Parcel.excess(files, order.maxTransferMb()).ifPresent(reason -> {
                throw ServiceException.rejected(
                        "the code that worker " + offer.link().name + " lacks can't be sent, since " + reason);
            });
            Path file = WorkOrder.in(scratch).file();
            Disk.write(file, Json.write(order));
            files.put(file.getFileName().toString(), file);
            Parcel parcel = new Parcel(scratch.resolve("order.zip"));
            parcel.pack(files);
            for (long offset = 0; offset < parcel.size() && wanted.getAsBoolean(); offset += WorkerApi.PIECE) {
                put(offer, offset, parcel.piece(offset));
            }
        } finally {
            Disk.delete(scratch);
        }
    }

    private static void put(Fleet.Offer offer, long offset, byte[] piece) {
        try {
            offer.link().api.put(offer.token(), offset, piece);
        } catch (ServiceException e) {
            throw e.kind() == ServiceException.Kind.REJECTED
                    ? new Unfit(
                            ServiceException.Kind.UNAVAILABLE, "on worker " + offer.link().name + ", " + e.getMessage())
                    : offer.link().away();
        }
    }
}
