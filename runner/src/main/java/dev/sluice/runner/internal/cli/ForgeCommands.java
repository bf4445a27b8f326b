package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.port.PullRequest;
import dev.sluice.runner.MergeOptions;
import dev.sluice.runner.MergeRefusedException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.TicketStatus;
import dev.sluice.workflow.internal.Prose;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands on pull requests. */
final class ForgeCommands {
    private ForgeCommands() {}

    @Command(name = "merge", description = "Squash-merge a ticket's reviewed and checked pull request.")
    static final class Merge extends TicketCommand {
        @Option(names = "--force", description = "Merge whatever the review and the check say.")
        boolean force;

        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            requireTokens(sluice, ticket.project());
            MergeOptions options = MergeOptions.builder()
                    .force(force)
                    .progress(terminal().err()::println)
                    .build();
            terminal().onStopRequest(Thread.currentThread()::interrupt);
            PullRequest merged;
            try {
                merged = sluice.merge(ticket.project(), ticket.key(), options);
            } catch (MergeRefusedException e) {
                throw new SluiceException(e.getMessage() + "\nTo merge it anyway, add --force.", e);
            } finally {
                // The request to stop has been met, and mustn't disturb the closing.
                Thread.interrupted();
            }
            out().println("%s #%d (%s)%s."
                    .formatted(
                            merged.state() == PullRequest.State.MERGED ? "Merged" : "Queued for merging:",
                            merged.number(),
                            ticket.key(),
                            merged.mergeCommit()
                                    .map(commit -> " as " + Prose.commit(commit))
                                    .orElse("")));
        }

        /** A command on a ticket gets a stand-in for a token that isn't set, which a real forge mustn't be sent. */
        private void requireTokens(Sluice sluice, String name) {
            if (sluice.projects().stream()
                    .anyMatch(project ->
                            project.name().equals(name) && project.forge().isPresent())) {
                Setup.load(terminal(), locateConfig(), Optional.of(name), true);
            }
        }
    }

    @Command(name = "close", description = "Close a ticket's pull request on the local forge, keeping its branch.")
    static final class Close extends TicketCommand {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            PullRequest closed = sluice.localForge(ticket.project()).close(numberOf(ticket));
            out().println("Closed #%d (%s). Its branch, %s, is kept."
                    .formatted(closed.number(), ticket.key(), closed.branch()));
        }
    }

    private static long numberOf(TicketStatus ticket) {
        return ticket.pullRequest()
                .orElseThrow(() -> new SluiceException(ticket.key() + " has no pull request: it is " + ticket.state()))
                .number();
    }
}
