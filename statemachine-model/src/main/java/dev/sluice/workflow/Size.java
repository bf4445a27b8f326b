package dev.sluice.workflow;

import java.util.List;

/** What merging would change. */
public record Size(int lines, List<String> protectedPaths) {}
