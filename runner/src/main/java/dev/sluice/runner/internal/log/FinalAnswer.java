package dev.sluice.runner.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.runner.internal.log.LogEntry.Kind;
import dev.sluice.workflow.internal.Prose;
import java.util.Locale;
import java.util.stream.Collectors;

/** An agent's answer as an entry, with its text and findings in Markdown. */
final class FinalAnswer {
    private FinalAnswer() {}

    static boolean is(JsonNode answer) {
        return answer.path("verdict").isTextual();
    }

    static LogEntry of(JsonNode answer) {
        String findings =
                answer.path("findings").valueStream().map(FinalAnswer::finding).collect(Collectors.joining("\n\n"));
        return LogEntry.of(
                Kind.ANSWER,
                "Answer",
                Events.words(answer.path("verdict").asText().toLowerCase(Locale.ROOT)),
                Prose.paragraphs(answer.path("text").asText(""), findings));
    }

    private static String finding(JsonNode finding) {
        String title = finding.path("title").asText(finding.asText()).strip();
        String weight = finding.path("blocking").asBoolean() ? " (blocking)" : "";
        return ("**" + title + "**" + weight + "\n" + finding.path("detail").asText("")).strip();
    }
}
