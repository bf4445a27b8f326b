package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.internal.engine.state.Position;
import dev.sluice.runner.internal.engine.state.Ticket;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Command;
import dev.sluice.workflow.Event.Commanded;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.internal.CommentOrder;
import dev.sluice.workflow.internal.Prose;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a comment's author is told of their order. Anyone may read it, so it doesn't say why the ticket waits. */
public record Acknowledgements(Ticket ticket, String author, Instant now) {
    public String taken(Command command) {
        String outcome = command == Command.APPROVE
                ? ticket.facts()
                        .barred()
                        .map(BarredCommit::commit)
                        .or(ticket.facts()::head)
                        .map(commit -> " It holds for commit " + commit + ".")
                        .orElse("")
                : " The ticket is now " + standing() + ".";
        return "Sluice took " + order(command) + "." + outcome + wayBack();
    }

    /** The reason is beside the point if the command wouldn't apply whoever gave it. */
    public String refused(Command command, String reason) {
        return applies(command) ? notTaken(command, reason) : inapplicable(command);
    }

    public String inapplicable(Command command) {
        return notTaken(command, "It doesn't apply while the ticket is " + standing() + "." + options());
    }

    public String lacksText(Command command) {
        return refused(command, "It needs your words for the agent: " + CommentOrder.usage(command) + ".");
    }

    public String unknown() {
        return "Sluice doesn't know that command from " + who() + "." + options();
    }

    private String standing() {
        Position<?, ?> position = ticket.position();
        return switch (position.phase()) {
            case QUEUED -> "queued";
            case WORKING, AWAITING, FAILED -> position.needsPerson() ? "waiting for a person" : "being worked on";
            case RELEASED -> position.dropped().isPresent() ? "dropped" : "parked";
            case FINISHED -> "finished";
        };
    }

    private String options() {
        List<String> usable = Stream.of(Command.values())
                .filter(this::applies)
                .map(CommentOrder::usage)
                .toList();
        return (usable.isEmpty() ? " No command applies now." : " What applies now: " + String.join(", ", usable) + ".")
                + wayBack();
    }

    private boolean applies(Command command) {
        return ticket.position().takes(new Commanded(now, command, "text"));
    }

    private String notTaken(Command command, String reason) {
        return "Sluice didn't take " + order(command) + ". " + reason;
    }

    private String wayBack() {
        return ticket.position().phase() == Phase.RELEASED
                ? " To start it, move the card to " + ticket.project.columns.name(ticket.project.workflow.startColumn())
                        + "."
                : "";
    }

    private String order(Command command) {
        return "`/sluice " + command.name().toLowerCase(Locale.ROOT) + "` from " + who();
    }

    private String who() {
        return "`" + Prose.line(author, 100).replace('`', '\'') + "`";
    }
}
