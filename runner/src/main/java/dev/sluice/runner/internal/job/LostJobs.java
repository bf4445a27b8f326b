package dev.sluice.runner.internal.job;

import dev.sluice.runner.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A branch's job folders that the database doesn't know, because it was restored from before them or replaced. Oldest first. */
record LostJobs(List<JobFolder> folders) {
    /** Those that stand in the way of a claim, or of the jobs that will follow it. */
    static LostJobs facing(Claim claim, Path branchFolder) {
        return new LostJobs(Disk.children(branchFolder).stream()
                .map(child -> child.getFileName().toString())
                .filter(name -> name.matches("[1-9]\\d{0,8}"))
                .map(Integer::parseInt)
                .filter(number -> number > claim.order().number()
                        || (number == claim.order().number() && !wasBegun(claim, branchFolder)))
                .sorted(Comparator.naturalOrder())
                .map(number -> JobFolder.in(branchFolder, new JobId(claim.card().branch(), number)))
                .toList());
    }

    /** Whether this very claim was acted on before. The first release kept no token, so its folders go by their age. */
    static boolean wasBegun(Claim claim, Path branchFolder) {
        return Owner.of(branchFolder)
                .read()
                .map(owner -> owner.starts().get(claim.order().number()))
                .map(claim.token()::equals)
                .orElseGet(() -> wasWrittenSince(
                        JobFolder.in(branchFolder, claim.job()).start().file(), claim.decidedAt()));
    }

    private static boolean wasWrittenSince(Path file, Instant time) {
        try {
            return Files.exists(file)
                    && !Files.getLastModifiedTime(file).toInstant().isBefore(time.truncatedTo(ChronoUnit.SECONDS));
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    /** Where the branch stood before any of them. */
    Optional<String> firstCommit() {
        return folders.stream()
                .flatMap(job -> job.start().read().stream())
                .filter(start -> !start.stage().verifiesDeploy())
                .map(JobFolder.Start::commit)
                .findFirst();
    }
}
