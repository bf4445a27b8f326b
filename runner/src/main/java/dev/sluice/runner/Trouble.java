package dev.sluice.runner;

import java.time.Instant;

/**
 * Something that holds up a project's work for as long as it lasts, such as a board that is down or a login that has expired.
 *
 * @param text what is wrong, and the remedy if there is one, as whole sentences
 * @param needsPerson false if it will pass by itself
 */
public record Trouble(String project, String text, Instant since, boolean needsPerson) {}
