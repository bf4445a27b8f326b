package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.cli.Terminal.Colour;
import dev.sluice.runner.internal.log.JobLog;
import dev.sluice.runner.internal.log.LogEntry;
import dev.sluice.runner.internal.log.LogEntry.State;
import dev.sluice.runner.internal.log.LogFile;
import dev.sluice.runner.internal.log.Place;
import dev.sluice.runner.internal.log.Stretch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Prints a job's errors, and then its entries. */
final class ReadablePrinter implements JobPrinter {
    private static final int MOST_FAILED_STEPS = 10;

    private final Terminal terminal;
    private final EntryPrinter entries;
    private final Map<String, Place> places = new HashMap<>();
    private final boolean beganWithErrors;

    /** The file that the last entry came from. The agent's own output needs no heading at the start. */
    private String source = "stdout";

    ReadablePrinter(Terminal terminal, JobLog log) {
        this.terminal = terminal;
        this.entries = new EntryPrinter(terminal);
        this.beganWithErrors = printErrors(log);
        printFailedSteps(log);
    }

    @Override
    public void print(JobLog log, boolean toTheEnd) {
        for (LogFile file : log.files()) {
            Stretch last = readOn(file, places.getOrDefault(file.name(), Place.START), entry -> print(file, entry));
            places.put(file.name(), last.to());
            if (toTheEnd) {
                last.unfinished().forEach(entry -> print(file, entry));
            }
        }
        if (toTheEnd) {
            entries.finish(log.job().running());
            log.separateAnswer().ifPresent(entries::print);
            if (!beganWithErrors) {
                printErrors(log);
            }
            if (log.files().stream().allMatch(file -> file.size() == 0)) {
                entries.note(
                        log.job().running()
                                ? "It has printed nothing yet."
                                : "It printed nothing, or its output has been cleaned up.");
            }
        }
    }

    private Stretch readOn(LogFile file, Place from, Consumer<LogEntry> reader) {
        Stretch stretch = file.after(from);
        stretch.entries().forEach(reader);
        while (!stretch.last() && !terminal.out().checkError()) {
            stretch = file.after(stretch.to());
            stretch.entries().forEach(reader);
        }
        return stretch;
    }

    private void print(LogFile file, LogEntry entry) {
        if (!file.name().equals(source)) {
            source = file.name();
            entries.note("-- " + file.title());
        }
        entries.print(entry);
    }

    private boolean printErrors(JobLog log) {
        List<String> errors = log.errors();
        for (String error : errors) {
            terminal.print(Colour.RED, "Failed: " + error);
            terminal.out().print("\n\n");
        }
        return !errors.isEmpty();
    }

    private void printFailedSteps(JobLog log) {
        List<String> failed = new ArrayList<>();
        for (LogFile file : log.files()) {
            if (file.holdsEvents()) {
                readOn(
                        file,
                        Place.START,
                        entry -> entry.step()
                                .filter(step -> step.state() == State.FAILED)
                                .ifPresent(
                                        step -> failed.add(EntryPrinter.heading(entry) + " (" + step.outcome() + ")")));
            }
        }
        if (!failed.isEmpty()) {
            int skipped = Math.max(0, failed.size() - MOST_FAILED_STEPS);
            String count = failed.size() == 1 ? "1 step" : failed.size() + " steps";
            terminal.print(Colour.YELLOW, count + " failed" + (skipped > 0 ? ", the last of them:" : ":"));
            failed.stream().skip(skipped).forEach(step -> terminal.out().print("\n  " + step));
            terminal.out().print("\n\n");
        }
    }
}
