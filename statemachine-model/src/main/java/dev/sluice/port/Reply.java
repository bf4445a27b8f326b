package dev.sluice.port;

/**
 * An operator's answer to a question.
 *
 * @param id the chat's own id for the answer
 * @param question the id that {@link Chat#ask} returned
 * @param author who answered, for the journal. Sluice doesn't check it
 * @param text guidance for the agent
 */
public record Reply(String id, String question, String author, String text) {}
