package dev.sluice.runner.internal.job;

import java.util.List;

/**
 * The branches on which a card may have had work before the database was lost, under any prefix. Each list has those with
 * the prefix of the ticket's present branch first.
 *
 * @param recorded those on which jobs are recorded for the card
 * @param pushed those in the repository whose commits Sluice made for the card
 * @param begun whether the present branch holds something that the ticket shouldn't leave behind
 */
public record Whereabouts(List<String> recorded, List<String> pushed, boolean begun) {}
