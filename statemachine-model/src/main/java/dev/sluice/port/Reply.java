package dev.sluice.port;

/** An operator's answer to the message that {@link Chat#ask} gave the id {@code question}. */
public record Reply(String id, String question, String author, String text) {}
