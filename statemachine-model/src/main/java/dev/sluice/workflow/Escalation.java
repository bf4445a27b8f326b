package dev.sluice.workflow;

import java.util.List;

/** A question to a person, and the ids of the chat messages that asked it. */
public record Escalation(int number, List<String> questions) {}
