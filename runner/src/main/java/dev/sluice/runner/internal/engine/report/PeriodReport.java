package dev.sluice.runner.internal.engine.report;

import dev.sluice.runner.Report;
import dev.sluice.runner.TicketStatus;
import dev.sluice.runner.Trouble;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A report whose figures all come from the same accounts, and so agree. */
record PeriodReport(
        Instant since,
        Instant until,
        List<TicketAccount> accounts,
        List<TicketStatus> needsPerson,
        List<Trouble> troubles)
        implements Report {
    @Override
    public List<Ending> finished() {
        return endings().filter(ending -> ending.outcome() != Outcome.CANCELED).toList();
    }

    @Override
    public List<Ending> canceled() {
        return endings().filter(ending -> ending.outcome() == Outcome.CANCELED).toList();
    }

    @Override
    public Cost cost() {
        return costs().total();
    }

    @Override
    public List<Day> costByDay() {
        return costs().byDay(since, until);
    }

    @Override
    public List<TicketCost> costByTicket() {
        return accounts.stream()
                .filter(account -> !account.jobs().isEmpty())
                .map(account -> new TicketCost(
                        account.project(), account.key(), account.title(), new Costs(account.jobs()).total()))
                .sorted(Comparator.comparing(TicketCost::cost, Costs.DEAREST_FIRST))
                .toList();
    }

    @Override
    public List<Share> costByStage() {
        return costs().byStage();
    }

    @Override
    public List<Share> costByModel() {
        return costs().byModel();
    }

    @Override
    public Optional<Spread> timeToMerge() {
        List<Duration> times = endings()
                .flatMap(ending -> ending.timeToMerge().stream())
                .sorted()
                .toList();
        return times.isEmpty()
                ? Optional.empty()
                : Optional.of(new Spread(
                        times.size(),
                        quartile(times, 0),
                        quartile(times, 1),
                        quartile(times, 2),
                        quartile(times, 3),
                        quartile(times, 4)));
    }

    @Override
    public FirstPass firstPass() {
        List<Boolean> results = accounts.stream()
                .flatMap(account -> account.passedFirstReview().stream())
                .toList();
        return new FirstPass(results.size(), Collections.frequency(results, true));
    }

    @Override
    public Report only(String project) {
        return new PeriodReport(
                since,
                until,
                accounts.stream().filter(it -> it.project().equals(project)).toList(),
                needsPerson.stream().filter(it -> it.project().equals(project)).toList(),
                troubles.stream().filter(it -> it.project().equals(project)).toList());
    }

    private Stream<Ending> endings() {
        return accounts.stream()
                .flatMap(account -> account.ending().stream())
                .sorted(Comparator.comparing(Ending::at).reversed());
    }

    private Costs costs() {
        return new Costs(
                accounts.stream().flatMap(account -> account.jobs().stream()).toList());
    }

    /** Interpolates between the two nearest values. */
    private static Duration quartile(List<Duration> sorted, int quarters) {
        int place = (sorted.size() - 1) * quarters;
        Duration below = sorted.get(place / 4);
        Duration above = sorted.get((place + 3) / 4);
        return below.plus(above.minus(below).multipliedBy(place % 4).dividedBy(4));
    }
}
