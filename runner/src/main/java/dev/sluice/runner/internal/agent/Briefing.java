package dev.sluice.runner.internal.agent;

import dev.sluice.workflow.JobOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that a prompt is made from.
 *
 * @param conventions the base's instructions for agents, as {@link Conventions} gathers them
 * @param pullRequestTemplate the base's, or empty
 * @param patch a file that holds the branch's change, for the stages that are shown it
 * @param conflicts the files in which merging the base left conflict markers
 */
public record Briefing(
        JobOrder order,
        Surroundings surroundings,
        String branch,
        String base,
        String conventions,
        String pullRequestTemplate,
        Optional<Path> patch,
        List<String> threads,
        Map<String, String> failingOutput,
        List<String> conflicts) {}
