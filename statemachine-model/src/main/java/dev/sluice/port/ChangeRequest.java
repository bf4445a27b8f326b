package dev.sluice.port;

/** A review that asks for changes, by someone with write access. Each review has an id of its own. */
public record ChangeRequest(String id, String author, String text) {}
