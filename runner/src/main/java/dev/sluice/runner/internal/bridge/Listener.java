package dev.sluice.runner.internal.bridge;

import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionCancelled;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionSelected;
import com.agentclientprotocol.sdk.spec.AcpSchema.RequestPermissionOutcome;
import com.agentclientprotocol.sdk.spec.AcpSchema.RequestPermissionResponse;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Takes what the program says of its own accord: its updates, and its requests for permission. */
final class Listener {
    private final Permissions permissions;
    private final Printer printer;
    private final Meter meter;
    private final Map<String, ToolCall> open = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private final CompletableFuture<Void> overBudget = new CompletableFuture<>();
    private String session = "";
    private boolean hasRefused;

    Listener(Permissions permissions, Printer printer, Meter meter) {
        this.permissions = permissions;
        this.printer = printer;
        this.meter = meter;
    }

    /** Only this session's messages can hold the answer. Another is a subagent's. */
    synchronized void follow(String id) {
        session = id;
    }

    /** Completes when the program goes on to another tool with the budget spent. An answer that is under way isn't cut off. */
    CompletableFuture<Void> overBudget() {
        return overBudget;
    }

    /** Whether a request was refused since the last time that this was asked. */
    synchronized boolean takeRefusal() {
        boolean was = hasRefused;
        hasRefused = false;
        return was;
    }

    synchronized void update(JsonNode notification) {
        JsonNode update = notification.path("update");
        boolean isOwn = notification.path("sessionId").asText().equals(session);
        switch (update.path("sessionUpdate").asText()) {
            case "agent_message_chunk" -> chunk(isOwn ? "said" : "thought", update);
            case "agent_thought_chunk" -> chunk("thought", update);
            case "tool_call", "tool_call_update" -> track(update);
            case "plan" -> printer.print(plan(update));
            case "usage_update" -> {
                meter.report(update);
                printer.aside(meter.event());
            }
            default -> printer.pulse();
        }
    }

    /** Nothing is allowed or refused for always, since a program may store that where a later stage, or its owner, finds it. */
    synchronized RequestPermissionResponse permit(JsonNode request) {
        JsonNode change = request.path("toolCall");
        String id = change.path("toolCallId").asText();
        // A request that shares its id with a refused one is judged afresh.
        refused.remove(id);
        ToolCall call = track(change);
        if (overBudget.isDone()) {
            return new RequestPermissionResponse(new PermissionCancelled());
        }
        Optional<RequestPermissionOutcome> allowed =
                option(request, "allow_once").filter(once -> permissions.cover(call));
        if (allowed.isEmpty()) {
            open.remove(id);
            refused.add(id);
            hasRefused = true;
            printer.waiting(isWaiting());
            printer.print(call.event(id).put("status", "refused"));
        }
        return new RequestPermissionResponse(
                allowed.or(() -> option(request, "reject_once")).orElseGet(PermissionCancelled::new));
    }

    private static Optional<RequestPermissionOutcome> option(JsonNode request, String kind) {
        return request.path("options")
                .valueStream()
                .filter(option -> option.path("kind").asText().equals(kind))
                .findFirst()
                .map(option -> new PermissionSelected(option.path("optionId").asText()));
    }

    private void chunk(String type, JsonNode update) {
        String text = update.at("/content/text").asText("");
        if (!text.isEmpty()) {
            meter.output(text.length());
            printer.chunk(type, update.path("messageId").asText(""), text);
        }
    }

    private ToolCall track(JsonNode change) {
        String id = change.path("toolCallId").asText();
        if (refused.contains(id) && !change.path("status").asText().equals("completed")) {
            return new ToolCall();
        }
        boolean isNew = !open.containsKey(id);
        if (isNew) {
            beginCall();
        }
        ToolCall call = open.computeIfAbsent(id, key -> new ToolCall());
        List<String> before = List.of(call.kind(), call.command());
        call.update(change);
        if (call.hasEnded()) {
            open.remove(id);
            meter.input(call.size());
        }
        printer.waiting(isWaiting());
        if (isNew || call.hasEnded() || !before.equals(List.of(call.kind(), call.command()))) {
            printer.print(call.event(id));
        } else {
            printer.pulse();
        }
        return call;
    }

    /** A {@code think} tool may be a subagent that waits for an approval which it never asks the bridge for. */
    private boolean isWaiting() {
        return open.values().stream().anyMatch(call -> !call.kind().equals("think"));
    }

    /** Calls that overlap came from one request. */
    private void beginCall() {
        if (open.isEmpty()) {
            meter.output(0);
            meter.endRequest();
            printer.print(meter.event());
        }
        if (meter.isOverBudget()) {
            overBudget.complete(null);
        }
    }

    private static ObjectNode plan(JsonNode update) {
        ObjectNode event = Printer.event("plan");
        ArrayNode steps = event.putArray("steps");
        update.path("entries")
                .forEach(entry -> steps.addObject()
                        .put("text", entry.path("content").asText(""))
                        .put("done", entry.path("status").asText().equals("completed")));
        return event;
    }
}
