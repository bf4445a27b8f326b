package dev.sluice.pipeline;

/** A reviewer's verdict, which holds for this commit alone. */
public record ReviewCycle(String commit, boolean passed) {}
