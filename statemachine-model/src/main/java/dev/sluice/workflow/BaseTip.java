package dev.sluice.workflow;

/** The base's tip at some moment, and whether the head holds it. */
public record BaseTip(String commit, boolean held) {}
