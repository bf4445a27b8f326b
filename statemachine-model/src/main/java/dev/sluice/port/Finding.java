package dev.sluice.port;

/** Something that a reviewer found wrong. */
public record Finding(String title, String detail, boolean blocking) {}
