package dev.sluice.runner.internal.agent;

import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.runner.internal.log.ErrorLine;
import dev.sluice.runner.internal.log.TerminalText;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from a command-line tool's error message what went wrong. It is never given what the model itself wrote. */
final class Complaints {
    private static final Pattern STATUS =
            Pattern.compile("(?i)(?:status:?|API Error:|rejected \\()\\s*([45]\\d\\d)\\b");

    /** The sandbox's proxy answers with statuses that would otherwise be taken for the model's. */
    static final Pattern PROXY = Pattern.compile("Sluice's sandbox (refused|could not reach)");

    /** Faults that every ticket would meet until a person acts. They come with any status, so their words count first. */
    private static final List<Map.Entry<Pattern, Failure>> LASTING = List.of(
            sign(
                    Failure.BILLING,
                    "credit balance is too low|(?<!disk )quota exceeded|insufficient_quota|exceeded your current quota"
                            + "|out of credits|billing[_ ](?:hard|not|error)|API usage limits|spend(?:ing)?[_ ](?:limit|cap)"
                            + "|monthly (?:\\w+ )?(?:limit|cap|budget|quota)|budget has been exceeded|usage_not_included"
                            + "|upgrade to plus: "),
            sign(
                    Failure.AUTH,
                    "not logged in|invalid.api.key|api key not valid|please run /login|(?:log|sign) in again|token (?:has expired|revoked)"
                            + "|missing environment variable|disabled organi[sz]ation|(?:account|workspace)_deactivated"
                            + "|(?:organi[sz]ation|account|workspace|project) (?:has been|is|was) (?:disabled|deactivated|suspended|archived)"
                            + "|deactivated_workspace|must be verified|accept the updated (?:consumer )?terms"),
            sign(
                    Failure.MISSING_PROGRAM,
                    "issue with the selected model|model_not_found|(?:unknown|invalid|unsupported) model"
                            + "|model\\b[^\\n]{0,80} (?:does not exist|is not supported|not found|requires a newer|has been (?:deprecated|retired))"
                            + "|unsupported.(?:value|parameter)|not support the effort|needs an update"
                            + "|unknown (?:option|argument)|unexpected argument|is invalid\\. allowed choices|invalid value '"
                            + "|cannot be used (?:multiple times|with)|unknown configuration field|error loading config"
                            + "|native binary not installed|missing optional dependency"));

    /** The first that matches counts, since a broken stream may wrap a rate limit. */
    private static final List<Map.Entry<Pattern, Failure>> PASSING = List.of(
            sign(Failure.RATE_LIMIT, "you.ve hit your|usage limit|rate.limit|overloaded|at capacity|high demand"),
            sign(
                    Failure.NETWORK,
                    "unable to connect|stream disconnected|connection (?:error|failed|refused)|request timed out"
                            + "|error sending request|fetch failed|ECONNRESET|ECONNREFUSED|ENOTFOUND"));

    private static final int QUOTED_CHARACTERS = 2000;

    private Complaints() {}

    static Optional<Answer> classify(String message, Instant said) {
        return Optional.of(failure(message, Optional.empty(), said))
                .filter(answer -> answer.failure().orElseThrow() != Failure.AGENT_ERROR)
                .map(answer ->
                        answer.toBuilder().text(errorFirst(answer.text())).build());
    }

    /** The output may begin with warnings. */
    private static String errorFirst(String output) {
        return ErrorLine.in(List.of(TerminalText.plain(output)))
                .filter(error -> !output.startsWith(error))
                .map(error -> error + "\n\n" + output)
                .orElse(output);
    }

    /**
     * For a message that is known to report a failure.
     *
     * @param stated what the program said that it was, apart from the message
     */
    static Answer failure(String message, Optional<Failure> stated, Instant said) {
        String quoted = Words.cut(message.strip(), QUOTED_CHARACTERS);
        Matcher status = STATUS.matcher(quoted);
        Failure failure = Optional.of(Failure.NETWORK)
                .filter(network -> PROXY.matcher(quoted).find())
                .or(() -> find(LASTING, quoted))
                .or(() -> stated)
                .or(() -> status.find() ? ofStatus(Integer.parseInt(status.group(1))) : Optional.empty())
                .or(() -> find(PASSING, quoted))
                .orElse(Failure.AGENT_ERROR);
        return Answer.builder()
                .failure(failure)
                .text(quoted)
                .resetsAt(ResetTimes.mentioned(quoted, said, ZoneId.systemDefault())
                        .filter(time -> failure == Failure.RATE_LIMIT))
                .build();
    }

    static Optional<Failure> ofStatus(int status) {
        return switch (status) {
            case 401, 403, 407 -> Optional.of(Failure.AUTH);
            case 402 -> Optional.of(Failure.BILLING);
            case 404 -> Optional.of(Failure.MISSING_PROGRAM);
            case 429, 529 -> Optional.of(Failure.RATE_LIMIT);
            default -> status >= 500 || status == 408 ? Optional.of(Failure.NETWORK) : Optional.empty();
        };
    }

    private static Optional<Failure> find(List<Map.Entry<Pattern, Failure>> signs, String message) {
        return signs.stream()
                .filter(sign -> sign.getKey().matcher(message).find())
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Map.Entry<Pattern, Failure> sign(Failure failure, String pattern) {
        return Map.entry(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), failure);
    }
}
