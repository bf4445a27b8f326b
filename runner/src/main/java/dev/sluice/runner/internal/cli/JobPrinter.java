package dev.sluice.runner.internal.cli;

import dev.sluice.runner.internal.log.JobLog;
import java.io.IOException;

/** Prints one job's log as it grows. */
interface JobPrinter {
    /** Prints what is new. The last call goes to the end, and takes unfinished lines too. */
    void print(JobLog log, boolean toTheEnd) throws IOException;
}
