package dev.sluice.runner.internal.agent;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Writes an amount for a program to read. */
final class Dollars {
    private Dollars() {}

    /** To the cent, whatever the locale, and never zero, which a program would refuse or take for no cap. */
    static String cap(double usd) {
        return BigDecimal.valueOf(Math.max(usd, 0.01))
                .setScale(2, RoundingMode.HALF_UP)
                .toPlainString();
    }
}
