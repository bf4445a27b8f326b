package dev.sluice.simulators.linear;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.linear.Workspace.Change;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/** Writes the webhook deliveries that Linear sends for changes to issues and comments. */
final class Deliveries {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Deliveries() {}

    static Delivery of(Change change, Instant now, String deliveryId) {
        ObjectNode after = fields(change.type(), change.after());
        ObjectNode body = JSON.createObjectNode()
                .put("action", change.action())
                .put("type", change.type())
                .putNull("actor")
                .put("webhookTimestamp", now.toEpochMilli())
                .set("data", after);
        if (change.action().equals("update")) {
            ObjectNode old = body.putObject("updatedFrom");
            fields(change.type(), change.before()).forEachEntry((name, value) -> {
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
                        change.type(),
                        "linear-delivery",
                        deliveryId,
                        "linear-signature",
                        Delivery.sign(LinearSimulator.WEBHOOK_SECRET, text)),
                text);
    }

    private static ObjectNode fields(String type, Row row) {
        if (type.equals("Comment")) {
            return copy(row, "id", "body", "issueId", "parentId", "createdAt", "editedAt")
                    .set("issue", issue(row.row("issue"), "id", "identifier", "title", "url"));
        }
        return issue(row, "id", "identifier", "title", "parentId", "updatedAt", "archivedAt")
                .put("stateId", row.row("state").id());
    }

    private static ObjectNode issue(Row issue, String... names) {
        return copy(issue, names).put("teamId", issue.row("team").id());
    }

    private static ObjectNode copy(Row row, String... names) {
        ObjectNode fields = JSON.createObjectNode();
        for (String name : names) {
            fields.put(name, Objects.toString(row.find(name), null));
        }
        return fields;
    }
}
