package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Failure;
import dev.sluice.runner.AgentProgram;
import dev.sluice.runner.internal.disk.Disk;
import dev.sluice.runner.internal.process.Invocation;
import dev.sluice.runner.internal.sandbox.Box;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Any program that writes its answer to the file that {@code SLUICE_ANSWER} names. */
final class PlainCommand implements Dialect {
    private static final String ANSWER = "answer.json";

    @Override
    public Invocation command(AgentProgram agent, AgentCall call) {
        List<String> arguments = new ArrayList<>(agent.command());
        arguments.addAll(agent.args().getOrDefault(call.stage(), List.of()));
        arguments.addAll(agent.extraArgs().getOrDefault(call.stage(), List.of()));
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "SLUICE_ANSWER",
                (call.confined() ? Box.OUT : call.folder()).resolve(ANSWER).toString());
        Assignment assignment = call.assignment();
        variables.put("SLUICE_BRANCH", assignment.branch());
        variables.put("SLUICE_BASE", assignment.base());
        // The folder is always there, so that a script can list it without asking.
        Path attachments = AttachedFile.folderIn(call.folder());
        Disk.makeFolder(attachments);
        variables.put("SLUICE_ATTACHMENTS", attachments.toString());
        variables.put("SLUICE_SCHEMA", assignment.answerSchema());
        variables.put(
                "SLUICE_TIMEOUT_SECONDS", Long.toString(assignment.timeout().toSeconds()));
        assignment.model().ifPresent(model -> variables.put("SLUICE_MODEL", model));
        assignment.effort().ifPresent(effort -> variables.put("SLUICE_EFFORT", effort));
        assignment.remainingUsd().ifPresent(usd -> variables.put("SLUICE_REMAINING_USD", Words.dollarCap(usd)));
        assignment
                .remainingTokens()
                .ifPresent(tokens -> variables.put("SLUICE_REMAINING_TOKENS", Long.toString(tokens)));
        return call.command(arguments, variables);
    }

    /** A reported error counts however the program ended. A verdict counts only after a clean exit. */
    @Override
    public Answer answer(Ended call) {
        Box.of(call.run()).bringOut(ANSWER);
        Optional<Answer> written =
                Answers.read(call.stage(), call.run().stdout().resolveSibling(ANSWER));
        if (call.exit().succeeded()) {
            return written.orElseGet(
                    () -> Answer.failed(Failure.SCHEMA_INVALID, "the agent wrote no answer to $SLUICE_ANSWER"));
        }
        if (written.flatMap(Answer::failure)
                .filter(failure -> failure != Failure.SCHEMA_INVALID)
                .isPresent()) {
            return written.orElseThrow();
        }
        Answer failure =
                Ended.failure("the agent", call.exit(), Box.of(call.run()).explain(call.output()));
        return written.map(paid -> Answers.chargedLike(paid, failure)).orElse(failure);
    }
}
