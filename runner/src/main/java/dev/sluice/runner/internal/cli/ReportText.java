package dev.sluice.runner.internal.cli;

import dev.sluice.runner.Report;
import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Ending;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.Report.TicketCost;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.display.ReportWords;
import dev.sluice.workflow.Spend;
import java.util.List;

/** Prints a report, the most pressing part first. */
record ReportText(Terminal terminal, Report report, boolean withProject) {
    private static final int DEAREST_TICKETS = 15;

    void print() {
        terminal.out().println("Report " + ReportWords.period(report));
        needs();
        troubles();
        endings("Finished", report.finished());
        if (!report.canceled().isEmpty()) {
            endings("Canceled", report.canceled());
        }
        pace();
        costs();
    }

    private void needs() {
        List<TicketStatus> tickets = report.needsPerson();
        List<Trouble> troubles =
                report.troubles().stream().filter(Trouble::needsPerson).toList();
        heading("Needs a person", tickets.size() + troubles.size());
        troubles.forEach(this::trouble);
        Table table = new Table("PROJECT", "KEY", "TITLE", "AGE", "WAITING FOR");
        for (TicketStatus ticket : tickets) {
            table.row(
                    project(ticket.project()),
                    ticket.key(),
                    Phrases.cut(ticket.title(), 40),
                    Figures.age(ticket.since(), report.until()),
                    Phrases.cut(ticket.waitingFor().orElse(""), 200));
        }
        if (!tickets.isEmpty()) {
            table.print(terminal);
        } else if (troubles.isEmpty()) {
            terminal.out().println("Nothing needs a person.");
        }
    }

    private void troubles() {
        List<Trouble> passing =
                report.troubles().stream().filter(it -> !it.needsPerson()).toList();
        if (!passing.isEmpty()) {
            heading("Holding up work", passing.size());
            passing.forEach(this::trouble);
        }
    }

    private void trouble(Trouble trouble) {
        terminal.out()
                .println((withProject ? trouble.project() + ", for " : "For ")
                        + Figures.age(trouble.since(), report.until()) + ": " + Phrases.indented(trouble.text()));
    }

    private void endings(String title, List<Ending> endings) {
        heading(title, endings.size());
        Table table = new Table("PROJECT", "KEY", "TITLE", "OUTCOME", "PR", "WHEN", "TIME TO MERGE", "COST IN ALL");
        for (Ending ending : endings) {
            table.row(
                    project(ending.project()),
                    ending.key(),
                    Phrases.cut(ending.title(), 40),
                    Phrases.cut(ReportWords.outcome(ending), 100),
                    ReportWords.pullRequest(ending),
                    Figures.age(ending.at(), report.until()) + " ago",
                    ending.timeToMerge().map(Figures::duration).orElse(""),
                    Figures.cost(ending.spend()));
        }
        if (endings.isEmpty()) {
            terminal.out().println("Nothing finished in this period.");
        } else {
            table.print(terminal);
        }
    }

    private void pace() {
        terminal.out().println();
        line(
                "Time to merge",
                report.timeToMerge()
                        .map(times ->
                                "median " + Figures.duration(times.median()) + " (" + ReportWords.spread(times) + ")")
                        .orElse("no merge to time"));
        Report.FirstPass reviews = report.firstPass();
        line(
                "First-pass review rate",
                reviews.reviewed() == 0
                        ? "no first review ended"
                        : ReportWords.rate(reviews) + " (" + ReportWords.passes(reviews) + ")");
    }

    private void costs() {
        Cost total = report.cost();
        terminal.out().println();
        line("Cost", ReportWords.total(total) + ".");
        ReportWords.caveats(total).forEach(terminal.out()::println);
        shares(
                "DAY (UTC)",
                report.costByDay().stream()
                        .filter(day -> day.cost().jobs() > 0)
                        .map(day -> new Share(day.date().toString(), day.cost()))
                        .toList());
        shares("STAGE", report.costByStage());
        shares("MODEL", report.costByModel());
        List<TicketCost> tickets = report.costByTicket();
        shares(
                "TICKET",
                tickets.stream()
                        .limit(DEAREST_TICKETS)
                        .map(it -> new Share(
                                project(it.project()) + " " + it.key() + " " + Phrases.cut(it.title(), 40), it.cost()))
                        .toList());
        if (tickets.size() > DEAREST_TICKETS) {
            List<TicketCost> rest = tickets.subList(DEAREST_TICKETS, tickets.size());
            String used =
                    Figures.cost(rest.stream().map(it -> it.cost().spend()).reduce(Spend.NONE, Spend::plus));
            terminal.out()
                    .println("And " + (used.isEmpty() ? "" : used + " for ")
                            + ReportWords.count(rest.size(), "more ticket") + ", which --json lists.");
        }
    }

    private void shares(String heading, List<Share> shares) {
        Table table = new Table(heading, "COST", "TOKENS", "JOBS");
        for (Share share : shares) {
            Cost cost = share.cost();
            table.row(share.name(), ReportWords.price(cost), ReportWords.tokens(cost), ReportWords.jobs(cost));
        }
        if (!shares.isEmpty()) {
            terminal.out().println();
            table.print(terminal);
        }
    }

    private void heading(String title, int count) {
        terminal.out().println();
        terminal.print(Terminal.Colour.BOLD, title + (count > 0 ? " (" + count + ")" : ""));
        terminal.out().println();
    }

    private void line(String title, String text) {
        terminal.print(Terminal.Colour.BOLD, title + ":");
        terminal.out().println(" " + text);
    }

    private String project(String name) {
        return withProject ? name : "";
    }
}
