package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.port.Lane;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import java.util.List;

/** A stage's answer as a JSON Schema, in the strict form that Codex demands: every key required and no others allowed. */
public final class AnswerSchema {
    private AnswerSchema() {}

    /** The verdict comes last, so that a model has written its reasons by then. */
    public static String of(Stage stage) {
        ObjectNode properties = node();
        if (stage.reportsFindings()) {
            ObjectNode finding = node();
            finding.set("title", type("string"));
            finding.set("detail", type("string"));
            finding.set("file", orNull("string"));
            finding.set("line", orNull("integer"));
            finding.set("blocking", type("boolean"));
            properties.set("findings", type("array").set("items", object(finding)));
        }
        properties.set("text", type("string"));
        if (stage.verdicts().contains(Verdict.PLANNED)) {
            properties.set("lane", oneOf(List.of(Lane.values())));
        }
        properties.set("verdict", oneOf(stage.verdicts()));
        return object(properties).toString();
    }

    private static ObjectNode object(ObjectNode properties) {
        ObjectNode object = type("object").put("additionalProperties", false);
        properties.fieldNames().forEachRemaining(object.putArray("required")::add);
        return object.set("properties", properties);
    }

    private static ObjectNode oneOf(List<? extends Enum<?>> constants) {
        ObjectNode choice = type("string");
        constants.stream().map(Words::of).forEach(choice.putArray("enum")::add);
        return choice;
    }

    /** The strict form's way of making a key optional. */
    private static ObjectNode orNull(String name) {
        ObjectNode either = node();
        either.putArray("type").add(name).add("null");
        return either;
    }

    private static ObjectNode type(String name) {
        return node().put("type", name);
    }

    private static ObjectNode node() {
        return JsonNodeFactory.instance.objectNode();
    }
}
