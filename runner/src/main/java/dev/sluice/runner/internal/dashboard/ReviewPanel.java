package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.Finding;
import java.util.List;

/** The part of a ticket's page that shows its change. */
record ReviewPanel(Tile tile, List<Finding> findings) {}
