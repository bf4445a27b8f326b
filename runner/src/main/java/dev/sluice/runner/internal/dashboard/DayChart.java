package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.Report.Day;
import dev.sluice.runner.Report.Share;
import dev.sluice.runner.internal.display.Figures;
import dev.sluice.runner.internal.display.ReportWords;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The shapes of the cost by day: a column for each day, stacked by stage. Places are shares of the plot, from its top left. */
record DayChart(List<Block> blocks, List<Mark> levels, List<Mark> dates) {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);
    private static final double WIDEST = 0.14;
    private static final int MOST_LEVELS = 5;

    /** No more dates fit under the chart on a phone. */
    private static final int MOST_DATES = 5;

    record Block(double x, double y, double width, double height, String hue, String title) {}

    record Mark(double place, String label) {}

    /** It has no blocks if nothing was measured. */
    static DayChart of(ReportPage page) {
        List<Day> days = page.report.costByDay();
        double most =
                days.stream().mapToDouble(day -> page.amount(day.cost())).max().orElse(0);
        double step = step(most, page.inTokens() ? 1 : 0.01);
        int steps = Math.max(1, (int) Math.ceil(most / step));
        List<Mark> levels = new ArrayList<>();
        for (int level = 0; level <= steps; level++) {
            levels.add(new Mark(1 - (double) level / steps, label(level * step, step, page.inTokens())));
        }
        List<Block> blocks = new ArrayList<>();
        List<Mark> dates = new ArrayList<>();
        int daysPerDate = (days.size() + MOST_DATES - 1) / MOST_DATES;
        double width = Math.min(WIDEST, 0.72 / days.size());
        for (int i = 0; i < days.size(); i++) {
            Day day = days.get(i);
            double middle = (i + 0.5) / days.size();
            if ((days.size() - 1 - i) % daysPerDate == 0) {
                dates.add(new Mark(middle, DATE.format(day.date())));
            }
            double top = 1;
            for (Share stage : inLegendsOrder(day, page)) {
                double height = page.amount(stage.cost()) / (steps * step);
                top -= height;
                if (height > 0) {
                    blocks.add(new Block(
                            middle - width / 2, top, width, height, page.hue(stage.name()), title(day, stage)));
                }
            }
        }
        return new DayChart(blocks, levels, dates);
    }

    private static List<Share> inLegendsOrder(Day day, ReportPage page) {
        return day.byStage().stream()
                .sorted(Comparator.comparing(stage -> page.hue(stage.name())))
                .toList();
    }

    private static String title(Day day, Share stage) {
        return DATE.format(day.date()) + ", " + stage.name() + ": " + ReportWords.total(stage.cost())
                + "\nThe whole day: " + ReportWords.total(day.cost());
    }

    /** The smallest of 1, 2, 5, 10 and so on times the unit that needs no more levels than fit. */
    private static double step(double most, double unit) {
        double power = Math.max(unit, Math.pow(10, Math.floor(Math.log10(most / MOST_LEVELS))));
        return DoubleStream.of(1, 2, 5)
                .map(times -> times * power)
                .filter(step -> step * MOST_LEVELS >= most)
                .findFirst()
                .orElse(10 * power);
    }

    private static String label(double amount, double step, boolean inTokens) {
        if (inTokens || amount == 0) {
            return Figures.compact(Math.round(amount));
        }
        return step < 1 ? String.format(Locale.ROOT, "$%.2f", amount) : "$" + Figures.compact(Math.round(amount));
    }
}
