package dev.sluice.runner.internal.display;

import dev.sluice.runner.UsageException;
import dev.sluice.workflow.internal.Prose;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the start of a period as people type it. */
public final class Since {
    public static final String USUAL = "24h";

    private static final int LONGEST = 100;
    private static final Pattern PART = Pattern.compile("\\G(\\d{1,6}(?:\\.\\d{1,6})?) ?"
            + "(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?)(?![a-z]) ?");
    private static final String DAY = "(?<day>today|yesterday|\\d{4}[-/]\\d\\d?[-/]\\d\\d?)";
    private static final Pattern MOMENT = Pattern.compile(DAY + "?(?:(?:^|[ t])"
            + "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?<fraction>\\.\\d{1,9})?)?"
            + " ?(?<zone>z|utc|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private Since() {}

    /**
     * A whole day begins at midnight in UTC, like the daily budget's.
     *
     * @param zone of a time of day that names none
     * @throws UsageException if it can't be read, or is after {@code now}
     */
    public static Instant parse(String typed, Instant now, ZoneId zone) {
        String text = typed.length() > LONGEST
                ? ""
                : typed.replaceAll("[\\s\\h\\uFEFF]+", " ").strip().toLowerCase(Locale.ROOT);
        String quoted = "'" + Prose.line(typed, 40) + "'";
        Instant start;
        try {
            start = text.equals("all")
                    ? Instant.EPOCH
                    : duration(text)
                            .map(now::minus)
                            .or(() -> moment(text, now, zone))
                            .orElseThrow(
                                    () -> new UsageException(
                                            quoted + " is no period. Give a duration such as 12h"
                                                    + " or 7d, a date such as 2026-03-31, a time such as 18:00, today, yesterday or all."));
        } catch (DateTimeException e) {
            throw new UsageException("there is no such date or time as " + quoted);
        }
        if (start.isAfter(now)) {
            throw new UsageException(quoted + " is in the future: it is now " + now.truncatedTo(ChronoUnit.SECONDS));
        }
        return start.isBefore(Instant.EPOCH) ? Instant.EPOCH : start;
    }

    private static Optional<Duration> duration(String text) {
        String amount = text.replaceFirst(" ago$", "");
        Matcher part = PART.matcher(amount);
        Duration total = Duration.ZERO;
        int end = 0;
        while (part.find()) {
            total = total.plusSeconds(Math.round(Double.parseDouble(part.group(1)) * secondsIn(part.group(2))));
            end = part.end();
        }
        return end > 0 && end == amount.length() ? Optional.of(total) : Optional.empty();
    }

    private static int secondsIn(String unit) {
        return switch (unit.charAt(0)) {
            case 'w' -> 7 * 86_400;
            case 'd' -> 86_400;
            case 'h' -> 3600;
            case 'm' -> 60;
            default -> 1;
        };
    }

    /** A time with no day is the last time that the clock showed it. */
    private static Optional<Instant> moment(String text, Instant now, ZoneId usualZone) {
        Matcher parts = MOMENT.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return Optional.empty();
        }
        String day = parts.group("day");
        if (parts.group("hour") == null) {
            return Optional.of(date(text, now, ZoneOffset.UTC).atStartOfDay().toInstant(ZoneOffset.UTC));
        }
        String named = parts.group("zone");
        ZoneId zone = named == null ? usualZone : ZoneId.of(named.toUpperCase(Locale.ROOT));
        LocalTime time = LocalTime.parse(String.format(
                Locale.ROOT,
                "%02d:%s:%s%s",
                Integer.parseInt(parts.group("hour")),
                parts.group("minute"),
                Objects.requireNonNullElse(parts.group("second"), "00"),
                Objects.requireNonNullElse(parts.group("fraction"), "")));
        ZonedDateTime start = ZonedDateTime.of(date(day == null ? "today" : day, now, zone), time, zone);
        return Optional.of((day == null && start.toInstant().isAfter(now) ? start.minusDays(1) : start).toInstant());
    }

    private static LocalDate date(String day, Instant now, ZoneId zone) {
        if (day.equals("today") || day.equals("yesterday")) {
            return LocalDate.ofInstant(now, zone).minusDays(day.equals("today") ? 0 : 1);
        }
        String[] numbers = day.split("[-/]", 3);
        return LocalDate.of(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]));
    }
}
