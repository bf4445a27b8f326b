package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.JobStatus;
import java.util.List;

/** The part of a ticket's page that shows its jobs' output. */
record LogPanel(Tile tile, List<JobStatus> jobs, LogTail log) {}
