package dev.sluice.port;

/**
 * An image or a file that a board keeps.
 *
 * @param name what its author called it, which may be any text
 * @param url how the ticket's text refers to it
 */
public record Attachment(String name, String url) {}
