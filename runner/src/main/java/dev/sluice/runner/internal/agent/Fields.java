package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The members of a JSON object as a script may write them: in any letter case, with numbers and flags in quotes. */
final class Fields {
    private final Map<String, JsonNode> members = new HashMap<>();

    /** What is wrong with an answer. */
    static final class Invalid extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Invalid(String reason) {
            super(reason);
        }

        String reason() {
            return String.valueOf(getMessage());
        }
    }

    Fields(String subject, JsonNode object) {
        if (!object.isObject()) {
            throw new Invalid(subject + (object.isMissingNode() ? " is empty" : " isn't a JSON object"));
        }
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (members.put(Words.loose(member.getKey()), member.getValue()) != null) {
                throw new Invalid(subject + " has '" + Words.cut(member.getKey(), 60) + "' twice");
            }
        }
    }

    /** Empty if absent, null, false or blank. */
    Optional<String> word(String name) {
        JsonNode value = get(name);
        return Optional.of(text(name)).filter(text -> !text.isEmpty() && !(value.isBoolean() && !value.asBoolean()));
    }

    /** A structure where text belongs, such as a plan that is a list of steps, is kept as JSON. */
    String text(String name) {
        JsonNode value = get(name);
        return value.isContainerNode() ? value.toString() : value.asText("").strip();
    }

    double amount(String name) {
        String text = word(name).orElse("0");
        try {
            double amount = text.length() > 100 ? -1 : new BigDecimal(text).doubleValue();
            if (amount >= 0 && amount < 1e15) {
                return amount;
            }
        } catch (NumberFormatException e) {
            throw new Invalid(name + " must be a number, not '" + Words.cut(text, 60) + "'");
        }
        throw new Invalid(name + " is out of range: " + Words.cut(text, 60));
    }

    Optional<Boolean> flag(String name) {
        return switch (text(name).toLowerCase(Locale.ROOT)) {
            case "" -> Optional.empty();
            case "true", "yes", "1" -> Optional.of(true);
            case "false", "no", "0" -> Optional.of(false);
            default -> throw new Invalid(name + " is true or false, not '" + Words.cut(text(name), 60) + "'");
        };
    }

    /** One value stands for a list of one. */
    List<JsonNode> list(String name) {
        JsonNode value = get(name);
        if (value.isArray()) {
            return value.valueStream().toList();
        }
        return word(name).isPresent() ? List.of(value) : List.of();
    }

    private JsonNode get(String name) {
        return members.getOrDefault(Words.loose(name), MissingNode.getInstance());
    }
}
