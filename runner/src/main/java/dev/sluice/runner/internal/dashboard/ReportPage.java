package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Report;
import dev.sluice.runner.Report.Cost;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.internal.display.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What the report's page shows. */
final class ReportPage {
    /** A longer list folds the rest away. */
    static final int SHOWN = 6;

    private static final List<Choice> PERIODS = List.of(
            new Choice("Today", "today"),
            new Choice("24 hours", "24h"),
            new Choice("7 days", "7d"),
            new Choice("30 days", "30d"),
            new Choice("All", "all"));

    private static final List<Duration> MERGE_TIMES = Stream.of(5, 15, 60, 4 * 60, 24 * 60, 3 * 24 * 60)
            .map(Duration::ofMinutes)
            .toList();

    /** How many colours {@code report.css} has for stages. */
    private static final int HUES = 8;

    record Choice(String label, String since) {}

    /** A line of a table of costs. A ticket's has a key, which links to it. */
    record Row(String name, Optional<String> key, String link, String hue, Cost cost, double share) {}

    /** The merges that took about so long. */
    record Bin(String label, long count, double share) {}

    final Frame frame;
    final ReportQuery query;
    final List<String> projects;
    final Report report;
    final Cost total;
    private final List<Share> stages;

    ReportPage(Frame frame, ReportQuery query, List<String> projects, Report report) {
        this.frame = frame;
        this.query = query;
        this.projects = projects;
        this.report = report;
        this.total = report.cost();
        this.stages = report.costByStage();
    }

    /** A share from 0 to 1, for an SVG attribute. */
    static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    List<Choice> periods() {
        return PERIODS;
    }

    boolean isChosen(Choice period) {
        return period.since().equalsIgnoreCase(query.since());
    }

    /** What was typed, unless a link stands for it. */
    String ownPeriod() {
        return PERIODS.stream().anyMatch(this::isChosen) ? "" : query.since();
    }

    /** A ticket's key, with its project where that tells tickets apart. */
    String key(String project, String key) {
        return projects.size() > 1 && query.project().isEmpty() ? project + " " + key : key;
    }

    List<Trouble> troubles() {
        return report.troubles().stream().filter(Trouble::needsPerson).toList();
    }

    boolean hasBothUnits() {
        return total.spend().usd() > 0 && total.spend().tokens() > 0;
    }

    boolean inTokens() {
        return hasBothUnits() ? query.inTokens() : total.spend().usd() == 0;
    }

    /** What the charts measure. */
    double amount(Cost cost) {
        return inTokens() ? (double) cost.spend().tokens() : cost.spend().usd();
    }

    String hue(String stage) {
        return "hue-" + Math.min(stages.stream().map(Share::name).toList().indexOf(stage), HUES - 1);
    }

    List<Row> days() {
        return scaled(report.costByDay().stream()
                .filter(day -> day.cost().jobs() > 0)
                .map(day -> row(day.date().toString(), "", day.cost())));
    }

    List<Row> stages() {
        return scaled(stages.stream().map(stage -> row(stage.name(), hue(stage.name()), stage.cost())));
    }

    List<Row> models() {
        return scaled(report.costByModel().stream().map(model -> row(model.name(), "", model.cost())));
    }

    List<Row> tickets() {
        return scaled(report.costByTicket().stream()
                .map(it -> new Row(
                        it.title(),
                        Optional.of(key(it.project(), it.key())),
                        Links.ticket(it.project(), it.key()),
                        "",
                        it.cost(),
                        0)));
    }

    /** From the quickest merge's bin to the slowest's. */
    List<Bin> mergeTimes() {
        List<Integer> places = report.finished().stream()
                .flatMap(ending -> ending.timeToMerge().stream())
                .map(time -> (int) MERGE_TIMES.stream()
                        .filter(limit -> limit.compareTo(time) <= 0)
                        .count())
                .sorted()
                .toList();
        List<Bin> bins = new ArrayList<>();
        if (!places.isEmpty()) {
            for (int place = places.get(0); place <= places.get(places.size() - 1); place++) {
                int count = Collections.frequency(places, place);
                bins.add(new Bin(binLabel(place), count, (double) count / places.size()));
            }
        }
        return bins;
    }

    private static String binLabel(int place) {
        if (place == 0) {
            return "Under " + Figures.duration(MERGE_TIMES.get(0));
        }
        String from = Figures.duration(MERGE_TIMES.get(place - 1));
        return place == MERGE_TIMES.size()
                ? from + " or more"
                : from + " to " + Figures.duration(MERGE_TIMES.get(place));
    }

    private static Row row(String name, String hue, Cost cost) {
        return new Row(name, Optional.empty(), "", hue, cost, 0);
    }

    /** Gives the largest row a full bar. */
    private List<Row> scaled(Stream<Row> unscaled) {
        List<Row> rows = unscaled.toList();
        double most = rows.stream().mapToDouble(row -> amount(row.cost())).max().orElse(0);
        return rows.stream()
                .map(row -> new Row(
                        row.name(),
                        row.key(),
                        row.link(),
                        row.hue(),
                        row.cost(),
                        most > 0 ? amount(row.cost()) / most : 0))
                .toList();
    }
}
