package dev.sluice.runner.internal.agent;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The protocol's spelling of constants and amounts. */
public final class Words {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s_-]+");

    private Words() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String list(List<? extends Enum<?>> constants) {
        return constants.stream().map(Words::of).collect(Collectors.joining(", "));
    }

    /** The same for {@code needs_human}, {@code Needs Human} and {@code needsHuman}. */
    static String loose(String word) {
        return SEPARATORS.matcher(word).replaceAll("").toLowerCase(Locale.ROOT);
    }

    static <E extends Enum<E>> Optional<E> find(String word, List<E> among) {
        String wanted = loose(word);
        return among.stream()
                .filter(constant -> loose(constant.name()).equals(wanted))
                .findFirst();
    }

    /** To the cent, whatever the locale, and never zero, which a program would refuse or take for no cap. */
    static String dollarCap(double usd) {
        return BigDecimal.valueOf(Math.max(usd, 0.01))
                .setScale(2, RoundingMode.HALF_UP)
                .toPlainString();
    }

    /** Keeps the text's lines, and says if it was cut. */
    public static String cut(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "… (cut short)";
    }
}
