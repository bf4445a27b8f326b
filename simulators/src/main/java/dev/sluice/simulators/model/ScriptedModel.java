package dev.sluice.simulators.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.port.Stage;
import dev.sluice.simulators.Request;
import dev.sluice.simulators.Response;
import dev.sluice.simulators.Simulator;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A model behind Anthropic's Messages API, OpenAI's Responses API and Google's Gemini API. Each conversation follows its stage's script from
 * the start, and past the script's end it gives the stage's first verdict.
 */
public final class ScriptedModel extends Simulator {
    /** What each reply is billed as. */
    public static final int INPUT_TOKENS = 1000;

    public static final int OUTPUT_TOKENS = 500;
    public static final int TOKENS = INPUT_TOKENS + OUTPUT_TOKENS;

    private static final Pattern GEMINI = Pattern.compile("/v1beta/models/(.+):streamGenerateContent");

    private final Map<Optional<Stage>, List<Reply>> scripts = new HashMap<>();
    private final List<Turn> turns = new ArrayList<>();
    private int billed;
    private int hanging;

    public ScriptedModel() {
        super(Clock.systemUTC());
    }

    public synchronized void script(Stage stage, Reply... replies) {
        scripts.put(Optional.of(stage), List.of(replies));
    }

    /** The script for conversations that no built-in prompt opens, such as a subagent's. */
    public synchronized void scriptOthers(Reply... replies) {
        scripts.put(Optional.empty(), List.of(replies));
    }

    public synchronized List<Turn> turns() {
        return List.copyOf(turns);
    }

    public synchronized Turn lastTurn(Stage stage) {
        return turns.stream()
                .filter(turn -> turn.stage().equals(Optional.of(stage)))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("the model was never asked to " + stage));
    }

    /** The tokens of all the replies so far. */
    public synchronized long billedTokens() {
        return (long) billed * TOKENS;
    }

    /** Whether a request has met a {@link Reply.Hang}. */
    public synchronized boolean hangs() {
        return hanging > 0;
    }

    @Override
    protected Response handle(Request request) {
        boolean anthropic = request.path().equals("/v1/messages");
        Matcher gemini = GEMINI.matcher(request.path());
        if (!request.method().equals("POST")
                || !(anthropic || gemini.matches() || request.path().equals("/v1/responses"))) {
            return Response.empty(404);
        }
        Turn turn = new Turn(
                gemini.matches() ? ((ObjectNode) request.json()).put("model", gemini.group(1)) : request.json());
        turns.add(turn);
        List<Reply> script = scripts.getOrDefault(turn.stage(), List.of());
        Reply reply = turn.number() < script.size() ? script.get(turn.number()) : new Reply.Answer(Map.of());
        if (reply instanceof Reply.Refuse refusal) {
            return refusal.response();
        }
        if (reply instanceof Reply.Hang) {
            return hang();
        }
        billed++;
        if (gemini.matches()) {
            return new GeminiApi(turn).stream(reply);
        }
        return anthropic ? new MessagesApi(turn, billed).stream(reply) : new ResponsesApi(turn, billed).stream(reply);
    }

    @Override
    protected Response rateLimited(Request request, Duration remaining) {
        return Response.json(429, Map.of("error", Map.of("type", "rate_limit_error", "message", "Slow down.")))
                .header("Retry-After", remaining.plusMillis(999).toSeconds());
    }

    /** Waiting lets other requests in. Closing the simulator interrupts it. */
    private synchronized Response hang() {
        hanging++;
        try {
            while (hanging > 0) {
                wait();
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
        return Response.empty(503);
    }
}
