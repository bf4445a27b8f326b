package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells from a command-line tool's error message what went wrong. It is never given what the model itself wrote. */
final class Complaints {
    private static final String STATUS = "(?:status:?|API Error:|rejected \\()\\s*";

    /** The first that matches counts, since a broken stream may wrap any of the others. */
    private static final List<Map.Entry<Pattern, Failure>> SIGNS = List.of(
            sign(Failure.RATE_LIMIT, "you've hit your|usage limit"),
            sign(
                    Failure.BILLING,
                    "credit balance is too low|quota exceeded|insufficient_quota|out of credits|" + STATUS + "402"),
            sign(
                    Failure.AUTH,
                    "not logged in|invalid api key|please run /login|(?:log|sign) in again|token has expired|" + STATUS
                            + "401"),
            sign(Failure.RATE_LIMIT, "rate.limit|overloaded|at capacity|high demand|" + STATUS + "[45]29"),
            sign(
                    Failure.NETWORK,
                    "unable to connect|stream disconnected|connection (?:error|failed)|request timed out"
                            + "|error sending request|ECONNRESET|ECONNREFUSED|ENOTFOUND|" + STATUS + "5\\d\\d"));

    private static final int QUOTED_CHARACTERS = 2000;

    private Complaints() {}

    static Optional<Answer> classify(String message, Instant now) {
        String quoted = quote(message);
        return SIGNS.stream()
                .filter(sign -> sign.getKey().matcher(quoted).find())
                .findFirst()
                .map(sign -> Answer.builder()
                        .failure(sign.getValue())
                        .text(quoted)
                        .resetsAt(ResetTimes.mentioned(quoted, now, ZoneId.systemDefault()))
                        .build());
    }

    /** As {@link #classify}, for a message that is known to report a failure. */
    static Answer failure(String message, Instant now) {
        return classify(message, now).orElseGet(() -> Answer.failed(Failure.AGENT_ERROR, quote(message)));
    }

    static String quote(String message) {
        return Words.cut(message.strip(), QUOTED_CHARACTERS);
    }

    private static Map.Entry<Pattern, Failure> sign(Failure failure, String pattern) {
        return Map.entry(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), failure);
    }
}
