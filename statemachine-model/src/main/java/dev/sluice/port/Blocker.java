package dev.sluice.port;

/** A card that must be finished before another starts. */
public record Blocker(String id, String key, Progress progress) {}
