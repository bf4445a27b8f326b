package dev.sluice.workflow;

/**
 * An entry of a ticket's journal, told for someone who knows nothing of the machine.
 *
 * @param text whole sentences on one line. It may end by quoting a person, an agent or a service
 * @param routine whether it is bookkeeping, which is rarely worth showing
 */
public record Story(String text, boolean routine) {}
