package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says whose words are trusted. An integration may relay anyone's, even when it acts in a member's name. */
final class Authors {
    private Authors() {}

    /** A comment can give orders, so its author must still be with the team. */
    static boolean isByTeammate(JsonNode comment) {
        return isMember(comment.path("user"))
                && comment.at("/user/active").asBoolean()
                && lacks(comment, "botActor", "externalUser");
    }

    /** For an issue or an attachment. What a member filed stands after they have left. */
    static boolean isByMember(JsonNode created) {
        return isMember(created.path("creator"))
                && lacks(created, "botActor", "externalUserCreator", "asksExternalUserRequester");
    }

    /** The name of someone other than a member who had a hand in an entry of an issue's history. */
    static Optional<String> strangerIn(JsonNode entry) {
        List<JsonNode> editors = Stream.concat(
                        Stream.of(entry.path("actor")),
                        entry.path("descriptionUpdatedBy").valueStream())
                .filter(JsonNode::isObject)
                .toList();
        if (entry.hasNonNull("botActor") || editors.isEmpty()) {
            return Optional.of(entry.at("/botActor/name").asText("unknown"));
        }
        return editors.stream()
                .filter(user -> !isMember(user))
                .findFirst()
                .map(user -> user.path("name").asText());
    }

    /** What Linear leaves unsaid counts against the user. */
    private static boolean isMember(JsonNode user) {
        return !user.path("guest").asBoolean(true) && !user.path("app").asBoolean(true);
    }

    private static boolean lacks(JsonNode node, String... fields) {
        return Stream.of(fields).noneMatch(node::hasNonNull);
    }
}
