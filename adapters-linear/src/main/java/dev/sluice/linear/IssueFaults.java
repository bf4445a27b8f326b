package dev.sluice.linear;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.adapters.internal.GraphQl;
import dev.sluice.adapters.internal.Text;
import java.util.Optional;

/** The errors that Linear reports for single issues in a list, which mustn't cost the others their place. */
final class IssueFaults {
    /** No GraphQL field can have this name. */
    private static final String MARK = "the fault";

    private IssueFaults() {}

    /** An error in a field that can't be null has taken the whole list with it, as GraphQL prescribes. */
    static final class ListLost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ListLost(String reason) {
            super(reason, null, false, false);
        }
    }

    /** Whether there are errors, and each lies within one issue. */
    static boolean explainEveryError(GraphQl.Result result) {
        return !result.errors().isEmpty()
                && result.errors().stream()
                        .map(error -> error.path("path"))
                        .allMatch(path -> path.path(0).asText().equals("issues")
                                && path.path(1).asText().equals("nodes")
                                && path.path(2).isInt());
    }

    /**
     * The data, with each error noted on its issue.
     *
     * @throws ListLost if an error's issue isn't there
     */
    static JsonNode mark(GraphQl.Result result) {
        for (JsonNode error : result.errors()) {
            String reason = "Linear couldn't show the issue: " + Text.cut(Replies.describe(error), 300, "…");
            JsonNode issue =
                    result.data().at("/issues/nodes").path(error.at("/path/2").asInt());
            if (!(issue instanceof ObjectNode fields)
                    || !issue.hasNonNull("id")
                    || issue.path("updatedAt").isNull()) {
                throw new ListLost(reason);
            }
            fields.withObjectProperty(MARK).put(error.at("/path/3").asText(), reason);
        }
        return result.data();
    }

    static void mark(ObjectNode issue, ListLost failure) {
        issue.withObjectProperty(MARK).put("", failure.getMessage());
    }

    static boolean isMarked(JsonNode issue) {
        return issue.has(MARK);
    }

    /** Why the issue can't be used. Nothing needs the description of one that is out of scope. */
    static Optional<String> of(JsonNode issue, Scope scope) {
        return issue.path(MARK)
                .propertyStream()
                .filter(fault -> !fault.getKey().equals("description") || scope.holds(issue))
                .map(fault -> fault.getValue().asText())
                .findFirst();
    }
}
