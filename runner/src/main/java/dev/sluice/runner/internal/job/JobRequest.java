package dev.sluice.runner.internal.job;

import dev.sluice.port.Background;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.Texts;
import dev.sluice.workflow.JobOrder;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A job to start.
 *
 * @param mergedHeads the tips of the branch's merged pull requests: a branch left at one of them is spent
 * @param threads the unresolved review threads of the pull request that the job reworks
 * @param failingOutput what that pull request's failing checks printed, by name
 * @param remainingUsd what is left of the ticket's and the day's budget, whichever is less
 * @param background all that the board showed, strangers' comments included
 * @param downloads one for each of the background's attachments
 */
public record JobRequest(
        String branch,
        JobOrder order,
        Set<String> mergedHeads,
        List<String> threads,
        Map<String, String> failingOutput,
        OptionalDouble remainingUsd,
        OptionalLong remainingTokens,
        Background background,
        List<Download> downloads) {
    public JobId id() {
        return new JobId(branch, order.number());
    }

    /** The request as it may leave this machine: with no known secret in its text or its files. */
    public JobRequest withoutSecrets(KnownSecrets secrets) {
        List<Download> files = downloads.stream()
                .map(file -> AttachmentFiles.withoutSecrets(file, secrets))
                .toList();
        return Texts.rewrite(
                new JobRequest(
                        branch,
                        order,
                        mergedHeads,
                        threads,
                        failingOutput,
                        remainingUsd,
                        remainingTokens,
                        background,
                        files),
                secrets::redact);
    }
}
