package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.log.JobLog;
import dev.sluice.runner.internal.log.LogFile;
import dev.sluice.runner.internal.log.RawCopy;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Prints a job's streams as the programs wrote them. */
final class RawPrinter implements JobPrinter {
    private final Terminal terminal;
    private final Map<String, RawCopy> copies = new HashMap<>();

    RawPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void print(JobLog log, boolean toTheEnd) throws IOException {
        for (LogFile file : log.files()) {
            RawCopy copy = copies.computeIfAbsent(file.name(), name -> new RawCopy(terminal.outBytes()));
            if (toTheEnd) {
                copy.finish(file);
            } else {
                copy.copyNew(file);
            }
        }
    }
}
