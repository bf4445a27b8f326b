package dev.sluice.runner.internal.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.Sluice;
import dev.sluice.port.Finding;
import dev.sluice.runner.Explanation;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Transition;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.display.Tone;
import dev.sluice.runner.internal.web.TicketJson;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The commands that only show tickets. */
final class Views {
    private Views() {}

    @Command(name = "status", description = "List every tracked ticket and what it waits for.")
    static final class Status extends Subcommand {
        @Option(names = "--json", description = "Print a JSON array.")
        boolean json;

        @Override
        int execute() {
            Setup setup = setup();
            try (Sluice sluice = setup.open()) {
                List<TicketStatus> tickets = setup.tickets(sluice);
                notePause(sluice, terminal());
                List<Trouble> troubles = sluice.troubles().stream()
                        .filter(trouble -> setup.projects().stream()
                                .anyMatch(project -> project.name().equals(trouble.project())))
                        .toList();
                troubles.forEach(trouble -> (json ? terminal().err() : out())
                        .println(Phrases.trouble(trouble, setup.projects().size() > 1)));
                if (json) {
                    out().println(TicketJson.of(tickets));
                } else if (tickets.isEmpty()) {
                    out().println("No tickets are tracked yet."
                            + (troubles.isEmpty() ? " `sluice run` or `sluice tick` reads the board." : ""));
                } else {
                    out().print(troubles.isEmpty() ? "" : "\n");
                    table(tickets, setup.projects().size() > 1).print(terminal());
                }
            }
            return ExitCode.OK;
        }
    }

    static void notePause(Sluice sluice, Terminal terminal) {
        if (sluice.isPaused()) {
            terminal.err().println("Sluice is paused: no job starts and nothing is merged until `sluice resume`.");
        }
    }

    static Table table(List<TicketStatus> tickets, boolean withProject) {
        Table table = new Table("PROJECT", "KEY", "TITLE", "STATE", "COLUMN", "AGE", "PR", "COST", "WAITING FOR")
                .colouring("STATE", row -> colour(tickets.get(row)));
        for (TicketStatus ticket : tickets) {
            table.row(
                    withProject ? ticket.project() : "",
                    ticket.key(),
                    Phrases.cut(ticket.title(), 40),
                    Phrases.state(ticket),
                    ticket.column(),
                    Figures.age(ticket.since(), Instant.now()),
                    ticket.pullRequest().map(Figures::pullRequest).orElse(""),
                    Figures.cost(ticket.spend()),
                    Phrases.cut(ticket.waitingFor().orElse(""), 100));
        }
        return table;
    }

    private static Terminal.Colour colour(TicketStatus ticket) {
        return switch (Tone.of(ticket)) {
            case FINISHED -> Terminal.Colour.GREEN;
            case TROUBLE -> Terminal.Colour.RED;
            case TURN -> Terminal.Colour.YELLOW;
            case QUEUED, PARKED -> Terminal.Colour.DIM;
            case WORKING -> Terminal.Colour.CYAN;
        };
    }

    @Command(name = "explain", description = "Say why a ticket is where it is, and what would move it.")
    static final class Explain extends TicketCommand {
        @Option(names = "--rows", description = "Add the machine's view: the guards that hold it, and the rows.")
        boolean rows;

        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            Explanation explanation = sluice.explain(ticket.project(), ticket.key());
            TicketStatus status = explanation.status();
            heading(terminal(), status);
            if (!Figures.cost(status.spend()).isEmpty()) {
                out().println("Cost: " + Figures.cost(status.spend()));
            }
            out().println(status.awaited()
                    .map(wait -> "Waiting for: " + Phrases.indented(wait))
                    .orElse("It is finished"
                            + status.dropped().map(why -> ": " + why).orElse("") + "."));
            status.message().ifPresent(message -> out().println("\n    " + Phrases.indented(message)));
            boolean localForge = sluice.projects().stream()
                    .anyMatch(project -> project.name().equals(status.project())
                            && project.forge().isEmpty());
            list(
                    "What would move it:",
                    explanation.advice().stream()
                            .map(advice -> Phrases.advice(advice, status.key(), localForge))
                            .toList());
            if (rows) {
                list("The guards that hold it:", explanation.guards());
                list("The rows that a person can fire:", explanation.options());
            }
        }

        private void list(String title, List<String> items) {
            if (!items.isEmpty()) {
                out().println("\n" + title);
                items.forEach(item -> out().println("  - " + Phrases.indented(item)));
            }
        }
    }

    @Command(name = "history", description = "Show a ticket's journal.")
    static final class History extends TicketCommand {
        @Option(names = "--json", description = "Print a JSON array, routine entries included.")
        boolean json;

        @Option(names = "--all", description = "Include routine entries, such as a write being acknowledged.")
        boolean all;

        @Option(names = "--rows", description = "Add the machine's view of each entry: its states, row and effects.")
        boolean rows;

        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            List<Transition> journal = sluice.history(ticket.project(), ticket.key());
            if (json) {
                out().println(asJson(journal));
            } else {
                journal.stream().filter(step -> all || !step.routine()).forEach(this::print);
            }
        }

        private void print(Transition step) {
            String time = Phrases.time(step.at());
            out().println(time + "  " + Phrases.oneLine(step.story()));
            if (rows) {
                terminal().print(Terminal.Colour.DIM, " ".repeat(time.length() + 2) + Phrases.row(step));
                out().println();
            }
        }

        private static ArrayNode asJson(List<Transition> journal) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            for (Transition step : journal) {
                ArrayNode effects = array.addObject()
                        .put("at", step.at().toString())
                        .put("story", step.story())
                        .put("routine", step.routine())
                        .put("event", step.event())
                        .put("detail", step.detail())
                        .put("row", step.row())
                        .put("from", step.fromState())
                        .put("to", step.toState())
                        .putArray("effects");
                step.effects().forEach(effects::add);
            }
            return array;
        }
    }

    @Command(name = "diff", description = "Show a ticket's branch, review findings and change.")
    static final class Diff extends TicketCommand {
        @Override
        void execute(Sluice sluice, TicketStatus ticket) {
            heading(terminal(), ticket);
            out().println("Branch: " + ticket.branch());
            for (Finding finding : ticket.findings()) {
                out().println((finding.blocking() ? "Blocking finding: " : "Finding: ")
                        + Phrases.indented(Phrases.oneLine(finding.title()
                                        + finding.place()
                                                .map(place -> ", at " + place)
                                                .orElse(""))
                                + "\n" + finding.detail()));
            }
            out().println();
            ClosablePipe pipe = new ClosablePipe(terminal().outBytes());
            try {
                sluice.diff(ticket.project(), ticket.key(), pipe);
            } catch (RuntimeException e) {
                if (!pipe.isBroken()) {
                    throw e;
                }
            }
        }
    }

    private static void heading(Terminal terminal, TicketStatus ticket) {
        terminal.print(Terminal.Colour.BOLD, ticket.key() + ": " + Phrases.cut(ticket.title(), 200));
        terminal.out().println();
        terminal.out()
                .println("State: %s for %s, in the column %s"
                        .formatted(
                                Phrases.state(ticket),
                                Figures.age(ticket.since(), Instant.now()),
                                Phrases.oneLine(ticket.column())));
        ticket.pullRequest()
                .ifPresent(pr -> terminal.out()
                        .println("PR: " + Figures.pullRequest(pr)
                                + pr.url().map(url -> " " + url).orElse("")));
    }
}
