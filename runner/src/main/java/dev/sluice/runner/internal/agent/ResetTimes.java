package dev.sluice.runner.internal.agent;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads when an agent's quota comes back. A time that can't be read is unknown, and the usual back-off applies. */
final class ResetTimes {
    private static final Pattern EPOCH = Pattern.compile("\\d{1,13}(\\.\\d+)?(E\\d{1,2})?");
    private static final double FIRST_IN_MILLIS = 1e11;

    private static final Pattern IN = Pattern.compile(
            "(?i)try again in (?=\\d+ (?:day|hour|minute))(?:(\\d{1,3}) days? ?)?(?:(\\d{1,3}) hours? ?)?(?:(\\d{1,4}) minutes?)?");

    private static final Pattern AT = Pattern.compile(
            "try again at (?:([A-Z][a-z]{2} \\d{1,2})(?:st|nd|rd|th)?, (\\d{4}),? )?(\\d{1,2}:\\d\\d [AP]M)",
            Pattern.CASE_INSENSITIVE);

    private ResetTimes() {}

    /** ISO 8601 with an offset, or seconds or milliseconds since 1970. */
    static Optional<Instant> stated(String time) {
        try {
            if (EPOCH.matcher(time).matches()) {
                double number = Double.parseDouble(time);
                return Optional.of(Instant.ofEpochMilli((long) (number < FIRST_IN_MILLIS ? number * 1000 : number)));
            }
            String iso = time.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
            return Optional.of(OffsetDateTime.parse(iso).toInstant());
        } catch (DateTimeException unreadable) {
            return Optional.empty();
        }
    }

    /** As Codex words it: a wait, or a local time. Both leave out the seconds, so a minute is added. */
    static Optional<Instant> mentioned(String message, Instant now, ZoneId zone) {
        Matcher in = IN.matcher(message);
        if (in.find()) {
            return Optional.of(now.plus(
                    Duration.ofDays(count(in, 1)).plusHours(count(in, 2)).plusMinutes(count(in, 3) + 1)));
        }
        Matcher at = AT.matcher(message);
        try {
            return at.find() ? Optional.of(localTime(at, now, zone).plusSeconds(60)) : Optional.empty();
        } catch (DateTimeException unreadable) {
            return Optional.empty();
        }
    }

    private static Instant localTime(Matcher at, Instant now, ZoneId zone) {
        LocalDate day = at.group(1) == null
                ? LocalDate.ofInstant(now, zone)
                : LocalDate.parse(
                        at.group(1) + " " + at.group(2), DateTimeFormatter.ofPattern("MMM d uuuu", Locale.US));
        return day.atTime(LocalTime.parse(at.group(3), DateTimeFormatter.ofPattern("h:mm a", Locale.US)))
                .atZone(zone)
                .toInstant();
    }

    private static long count(Matcher match, int group) {
        return match.group(group) == null ? 0 : Long.parseLong(match.group(group));
    }
}
