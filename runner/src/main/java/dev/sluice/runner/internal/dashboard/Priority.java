package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.UsageException;
import java.util.Locale;
import java.util.stream.Stream;

/** A card's priority, in the order in which work starts. */
enum Priority {
    URGENT(1),
    HIGH(2),
    MEDIUM(3),
    LOW(4),
    NONE(0);

    /** As a card has it. */
    final int number;

    Priority(int number) {
        this.number = number;
    }

    /** A host's own board may count further than four. */
    static Priority of(int number) {
        return Stream.of(values())
                .filter(priority -> priority.number == number)
                .findFirst()
                .orElse(number > 0 ? LOW : NONE);
    }

    /** From a number or a name. */
    static Priority parse(String text) {
        String word = text.isBlank() ? NONE.name() : text.strip();
        return Stream.of(values())
                .filter(priority -> word.equalsIgnoreCase(priority.name()) || word.equals("" + priority.number))
                .findFirst()
                .orElseThrow(() -> new UsageException("the priority is from 1 (urgent) to 4 (low), or 0 for none"));
    }

    String label() {
        return Format.label(name());
    }

    String css() {
        return name().toLowerCase(Locale.ROOT);
    }
}
