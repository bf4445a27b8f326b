package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.ModelUse;
import dev.sluice.runner.internal.bridge.Ending;
import dev.sluice.runner.internal.process.Exit;
import dev.sluice.runner.internal.process.Tail;
import dev.sluice.runner.internal.sandbox.Box;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a call through the bridge ended and what it used, by the bridge's events. */
final class AcpTranscript {
    private static final int AUTH_REQUIRED = -32000;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int QUOTED_BYTES = 2000;

    private final Ended call;
    private final Set<String> refused = new LinkedHashSet<>();
    private JsonNode session = MissingNode.getInstance();
    private JsonNode usage = MissingNode.getInstance();
    private JsonNode end = MissingNode.getInstance();
    private boolean waitsForTool;
    private boolean endsTooLong;

    private AcpTranscript(Ended call) {
        this.call = call;
    }

    static AcpTranscript of(Ended call) {
        AcpTranscript transcript = new AcpTranscript(call);
        transcript.endsTooLong = EventLog.read(call.run().stdout(), transcript::add);
        return transcript;
    }

    private void add(JsonNode event) {
        waitsForTool = event.path("waiting").asBoolean();
        switch (event.path("type").asText()) {
            case "acp.session" -> session = event;
            case "acp.usage" -> usage = event;
            case "acp.end" -> end = event;
            case "acp.tool" -> {
                if (event.path("status").asText().equals("refused")) {
                    refused.add(Words.cut(event.path("kind").asText(), 40));
                }
            }
            default -> {}
        }
    }

    /** The program's name and version, if a session opened and the bridge had no prompt to send. */
    Optional<String> readyProgram() {
        return ending().filter(Ending.READY::equals)
                .map(ready -> session.path("program").asText());
    }

    Answer answer() {
        boolean oneMore = end.isMissingNode() && call.wasCutOff() && !waitsForTool;
        long tokens =
                usage.path("tokens").asLong() + (oneMore ? usage.path("request").asLong() : 0);
        double usd = usage.path("costUsd")
                .asDouble(tokens * usage.path("usdPerToken").asDouble());
        return withRemedy(ending().map(this::outcome).orElseGet(this::unfinished)).toBuilder()
                .tokens(tokens)
                .costUsd(usd)
                .deniedTools(refused)
                .models(Stream.of(session.path("model").asText())
                        .filter(model -> !model.isEmpty())
                        .map(ModelUse::of)
                        .toList())
                .build();
    }

    private Optional<Ending> ending() {
        return Words.find(end.path("ending").asText(), List.of(Ending.values()));
    }

    private Answer outcome(Ending ending) {
        String text = end.path("text").asText("");
        return switch (ending) {
            case ANSWERED -> Answers.parse(call.stage(), end.path("answer").toString());
            case READY, UNANSWERED ->
                Answer.failed(
                        Failure.SCHEMA_INVALID,
                        ("the agent's last message didn't end with its answer as one JSON object\n\n" + text).strip());
            case STOPPED -> stopped(text);
            case OVER_BUDGET -> Answer.failed(Failure.OVER_BUDGET, "the agent reached what was left of the budget");
            case UNFIT ->
                Answer.failed(
                        Failure.MISSING_PROGRAM,
                        (text + "\n\n" + Tail.of(call.run().stderr(), QUOTED_BYTES)).strip());
            case NO_SESSION -> beforeThePrompt(error(text));
            case ERROR -> error(text);
        };
    }

    /** Whatever the program said until then is no verdict. */
    private static Answer stopped(String reason) {
        return switch (reason) {
            case "refusal" -> Answer.failed(Failure.AGENT_ERROR, "the agent's model refused the task");
            case "max_tokens" -> Answer.failed(Failure.AGENT_ERROR, "the agent reached its model's limit of tokens");
            case "max_turn_requests" -> Answer.failed(Failure.AGENT_ERROR, "the agent reached its limit of turns");
            case "cancelled" -> Answer.failed(Failure.LOST, "the agent's program cancelled its turn");
            default ->
                Answer.failed(Failure.AGENT_ERROR, "the agent stopped for the reason '" + Words.cut(reason, 60) + "'");
        };
    }

    /** Some programs give their model's HTTP status as the code. */
    private Answer error(String message) {
        int code = end.path("code").asInt();
        Optional<Instant> resetsAt = ResetTimes.mentioned(message, call.lastSpoke(), ZoneId.systemDefault());
        if (code == TOO_MANY_REQUESTS && resetsAt.isPresent()) {
            // Google words a minute's limit as others do a spent credit.
            return Answer.failed(Failure.RATE_LIMIT, Words.cut(message, QUOTED_BYTES)).toBuilder()
                    .resetsAt(resetsAt)
                    .build();
        }
        Optional<Failure> stated = code == AUTH_REQUIRED
                ? Optional.of(Failure.AUTH)
                : Complaints.ofStatus(code).filter(status -> code < 600);
        return Complaints.failure(message, stated, call.lastSpoke());
    }

    private Answer unfinished() {
        if (endsTooLong && call.exit().succeeded()) {
            return Answers.tooLong();
        }
        Answer answer = call.unfinished(Optional.empty());
        return session.isMissingNode() && call.exit().cause() == Exit.Cause.EXITED ? beforeThePrompt(answer) : answer;
    }

    /** The program hasn't seen the ticket, so every other ticket would fail in the same way. */
    private static Answer beforeThePrompt(Answer answer) {
        return Set.of(Failure.AGENT_ERROR, Failure.SCHEMA_INVALID)
                        .contains(answer.failure().orElseThrow())
                ? Answer.failed(
                        Failure.MISSING_PROGRAM,
                        "the agent's program opened no session of the Agent Client Protocol: " + answer.text())
                : answer;
    }

    /** Sluice has no login of its own for such a program. */
    private Answer withRemedy(Answer answer) {
        if (!answer.failure().equals(Optional.of(Failure.AUTH))) {
            return call.allowingForSandbox(answer);
        }
        String remedy = Box.of(call.run()).exists()
                ? "list the program's key in the agent's `env`, since your own login isn't in the sandbox"
                : "log in with the program itself, or list its key in the agent's `env`";
        return answer.toBuilder().text(remedy + ". It said: " + answer.text()).build();
    }
}
