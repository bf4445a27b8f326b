package dev.sluice.runner;

import java.time.Instant;
import java.util.Optional;

/**
 * An alert that Sluice has raised.
 *
 * @param key of the ticket that it concerns, if it concerns one
 * @param text as listeners heard it, up to 4,000 characters. A ticket's begins with its key and title
 */
public record RaisedAlert(Instant at, String project, Optional<String> key, String text) {}
