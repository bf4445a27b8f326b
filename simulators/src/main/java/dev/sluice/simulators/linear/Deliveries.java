package dev.sluice.simulators.linear;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.linear.Workspace.Change;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the webhook deliveries that Linear sends for changes to issues. */
final class Deliveries {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Deliveries() {}

    static Delivery of(Change change, Instant now, String deliveryId) {
        ObjectNode after = fields(change.after());
        ObjectNode body = JSON.createObjectNode()
                .put("action", change.action())
                .put("type", "Issue")
                .putNull("actor")
                .put("webhookTimestamp", now.toEpochMilli())
                .set("data", after);
        if (change.action().equals("update")) {
            ObjectNode old = body.putObject("updatedFrom");
            fields(change.before()).forEachEntry((name, value) -> {
                if (!value.equals(after.get(name))) {
                    old.set(name, value);
                }
            });
        }
        String text = body.toString();
        return new Delivery(
                Map.of(
                        "content-type",
                        "application/json; charset=utf-8",
                        "linear-event",
                        "Issue",
                        "linear-delivery",
                        deliveryId,
                        "linear-signature",
                        Delivery.sign(LinearSimulator.WEBHOOK_SECRET, text)),
                text);
    }

    private static ObjectNode fields(Row issue) {
        ObjectNode fields = JSON.createObjectNode();
        for (String name : List.of("id", "identifier", "title", "updatedAt", "archivedAt")) {
            fields.put(name, Objects.toString(issue.find(name), null));
        }
        return fields.put("stateId", issue.row("state").id())
                .put("teamId", issue.row("team").id());
    }
}
