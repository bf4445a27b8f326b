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
record Placer(String project, List<String> lessonPaths, JobFolders folders, Clone ownClone, Fleet fleet) {
    private static final Logger LOG = LoggerFactory.getLogger(Placer.class);
    static final Duration PASS_OVER = Duration.ofMinutes(5);

    /** A step that failed on one worker, and may not on another. */
    private static final class Unfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final ServiceException.Kind kind;

        Unfit(ServiceException.Kind kind, String message) {
            super(message, null, false, false);
            this.kind = kind;
        }

        String on(WorkerLink worker) {
            return "on worker " + worker.name + ", " + getMessage();
        }
    }

    /** Returns false if no worker took it. A fault that every worker has is thrown, as this machine's would be. */
    boolean place(JobFolder job, JobRequest request, Start start, BooleanSupplier wanted) {
        WorkOrder order = new WorkOrder(
                request.withoutSecrets(ownClone.secrets()),
                ownClone.handover(request.branch()).state(start.commit()),
                lessonPaths,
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
                handOver(next.get(), job, start, order, wanted);
                worker.noteHandover();
                return true;
            } catch (WorkerAway away) {
                LOG.debug("{} isn't placed: {}", start.ticket(), away.getMessage());
                if (wanted.getAsBoolean() && worker.keepsFailingHandovers()) {
                    passOver(
                            worker,
                            new Unfit(
                                    ServiceException.Kind.UNAVAILABLE,
                                    "no job can be handed over: " + away.getMessage()),
                            tried);
                }
            } catch (Unfit fault) {
                // Whether a watch can see what its command names depends on the worker's sandbox and files.
                if (fault.kind == ServiceException.Kind.REJECTED
                        && !start.stage().verifiesDeploy()) {
                    throw ServiceException.rejected(fault.on(worker));
                }
                passOver(worker, fault, tried);
            } finally {
                fleet.close(next.get());
            }
        }
        return false;
    }

    private void passOver(WorkerLink worker, Unfit fault, Set<String> tried) {
        String reason = fault.on(worker);
        // A rejection stops the ticket, so even a worker that is passed over gets its turn first.
        boolean isFinal = fault.kind == ServiceException.Kind.REJECTED;
        worker.passOver(project, reason, PASS_OVER);
        if (fleet.candidates(project).stream()
                .allMatch(member -> tried.contains(member.name())
                        || (!isFinal && member.passedOver().containsKey(project)))) {
            throw new ServiceException(fault.kind, reason);
        }
    }

    private void handOver(Fleet.Offer offer, JobFolder job, Start start, WorkOrder order, BooleanSupplier wanted) {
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
        send(offer, job, order, ((StepReply.Holding) take(worker, claim, wanted)).commits(), wanted);
        take(worker, new WorkerStep.SetUp(offer.token()), wanted);
        if (!wanted.getAsBoolean()) {
            throw new WorkerAway("the job is no longer wanted");
        }
        if (!start.stage().verifiesDeploy()) {
            Placements.home(folders, job.id().branch()).write(worker.name);
        }
        Placement placement = new Placement(worker.name, offer.token(), key);
        job.start().write(start);
        job.placement().write(placement);
        worker.reconciler.attend(fleet.placements.follow(new PlacedJob(project, job, placement)));
    }

    private static StepReply take(WorkerLink worker, WorkerStep step, BooleanSupplier wanted) {
        StepReply reply = worker.call(step, wanted);
        if (reply instanceof StepReply.Failed failed) {
            throw new Unfit(failed.kind(), failed.reason());
        }
        if (reply instanceof StepReply.Refused refused) {
            throw new WorkerAway(refused.reason());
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
            throw offer.link().away(e);
        }
    }
}
