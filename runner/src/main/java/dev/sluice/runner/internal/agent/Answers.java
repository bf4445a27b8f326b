package dev.sluice.runner.internal.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.ModelUse;
import dev.sluice.port.Stage;
import dev.sluice.port.Verdict;
import dev.sluice.runner.internal.agent.Fields.Invalid;
import dev.sluice.runner.internal.bridge.LenientJson;
import dev.sluice.runner.internal.disk.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and validates what an agent answered. Anything but a valid answer becomes a failure that says what is wrong. */
public final class Answers {
    static final int LIMIT_BYTES = 1 << 20;

    private static final List<Failure> REPORTABLE = List.of(
            Failure.RATE_LIMIT,
            Failure.TIMEOUT,
            Failure.NETWORK,
            Failure.AUTH,
            Failure.BILLING,
            Failure.OVER_BUDGET,
            Failure.AGENT_ERROR);

    private static final Pattern FENCED = Pattern.compile("(?is)```(?:json)?(.*)```");
    private static final Pattern LINE = Pattern.compile("[Ll\\[]?([1-9]\\d{0,8})(?!\\d)");

    private Answers() {}

    /** Empty if there is no such file. */
    static Optional<Answer> read(Stage stage, Path file) {
        return Files.isRegularFile(file) && file.toFile().length() > LIMIT_BYTES
                ? Optional.of(tooLong())
                : Disk.read(file).map(text -> parse(stage, text));
    }

    static Answer parse(Stage stage, String text) {
        if (bytes(text) > LIMIT_BYTES) {
            return tooLong();
        }
        String bare = (text.startsWith("\uFEFF") ? text.substring(1) : text)
                .replace("\r\n", "\n")
                .strip();
        Matcher fenced = FENCED.matcher(bare);
        try {
            return withUsage(
                    stage, new Fields("it", LenientJson.MAPPER.readTree(fenced.matches() ? fenced.group(1) : bare)));
        } catch (JsonProcessingException e) {
            return invalid("it isn't one JSON object (" + Words.cut(e.getOriginalMessage(), 200) + ")");
        } catch (Invalid e) {
            return invalid(e.reason());
        }
    }

    /** Holds an answer that was built in code to the same rules as one that was written. */
    public static Answer validate(Stage stage, @Nullable Answer answer) {
        if (answer == null) {
            return invalid("it is null");
        }
        if (answer.tokens() < 0 || answer.costUsd() < 0 || !Double.isFinite(answer.costUsd())) {
            return invalid("its tokens and cost must be numbers that aren't negative");
        }
        long size = bytes(answer.text())
                + answer.findings().stream()
                        .mapToLong(finding -> bytes(finding.title())
                                + bytes(finding.detail())
                                + bytes(finding.file().orElse("")))
                        .sum();
        if (size > LIMIT_BYTES) {
            return chargedLike(answer, tooLong());
        }
        return answer.verdict()
                .filter(verdict -> !stage.verdicts().contains(verdict))
                .map(verdict -> chargedLike(answer, invalid(notAVerdict(stage, Words.of(verdict)))))
                .orElse(answer);
    }

    /** A call that failed was still paid for. */
    static Answer chargedLike(Answer paid, Answer failure) {
        return failure.toBuilder()
                .tokens(paid.tokens())
                .costUsd(paid.costUsd())
                .models(paid.models())
                .build();
    }

    private static Answer withUsage(Stage stage, Fields fields) {
        long tokens = (long) fields.amount("tokens");
        double cost = fields.amount("costUsd");
        Answer answer;
        try {
            answer = fields.word("error").map(kind -> error(kind, fields)).orElseGet(() -> verdict(stage, fields));
        } catch (Invalid e) {
            answer = invalid(e.reason());
        }
        return answer.toBuilder()
                .tokens(tokens)
                .costUsd(cost)
                .models(fields.word("model").map(ModelUse::of).stream().toList())
                .build();
    }

    private static Answer error(String kind, Fields fields) {
        Optional<Failure> known = Words.find(kind, REPORTABLE);
        String text = fields.text("text");
        return Answer.builder()
                .failure(known.orElse(Failure.AGENT_ERROR))
                .text(known.isPresent() ? text : (kind + "\n\n" + text).strip())
                .resetsAt(fields.word("resetsAt").flatMap(ResetTimes::stated))
                .build();
    }

    private static Answer verdict(Stage stage, Fields fields) {
        String word = fields.word("verdict").orElseThrow(() -> new Invalid("it has no verdict"));
        Verdict verdict = Words.find(word, stage.verdicts()).orElseThrow(() -> new Invalid(notAVerdict(stage, word)));
        Answer.Builder answer = Answer.builder().verdict(verdict).text(fields.text("text"));
        if (verdict == Verdict.PLANNED) {
            fields.word("lane").map(Answers::lane).ifPresent(answer::lane);
        }
        if (stage.reportsFindings()) {
            fields.list("findings").forEach(finding -> answer.addFindings(finding(finding, verdict == Verdict.FAIL)));
        }
        return answer.build();
    }

    private static Lane lane(String word) {
        List<Lane> lanes = List.of(Lane.values());
        return Words.find(word, lanes)
                .orElseThrow(() ->
                        new Invalid("the lane is one of " + Words.list(lanes) + ", not '" + Words.cut(word, 60) + "'"));
    }

    private static Finding finding(JsonNode node, boolean blockingUnlessSaid) {
        if (node.isTextual() && !node.asText().isBlank()) {
            return new Finding(node.asText().strip(), "", blockingUnlessSaid);
        }
        Fields fields = new Fields("a finding", node);
        String title = fields.word("title")
                .or(() -> fields.word("detail").map(detail -> Words.cut(detail, 100)))
                .orElseThrow(() -> new Invalid("a finding has no title"));
        Optional<String> file = fields.word("file");
        return new Finding(
                title,
                fields.text("detail"),
                fields.flag("blocking").orElse(blockingUnlessSaid),
                file,
                file.isPresent() ? line(fields.text("line")) : OptionalInt.empty());
    }

    /** The first line of a range. A place that makes no sense isn't worth paying for the review again. */
    private static OptionalInt line(String text) {
        Matcher number = LINE.matcher(text);
        return number.lookingAt() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
    }

    private static String notAVerdict(Stage stage, String word) {
        return "the verdict of " + stage.key() + " is one of " + Words.list(stage.verdicts()) + ", not '"
                + Words.cut(word, 60) + "'";
    }

    private static long bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    static Answer tooLong() {
        return invalid("it is over the limit of 1 MB");
    }

    private static Answer invalid(String reason) {
        return Answer.failed(Failure.SCHEMA_INVALID, "the agent's answer is invalid: " + reason);
    }
}
