package dev.sluice.port;

import java.util.List;

/** How much review a change gets. */
public enum Lane {
    SMALL(Lens.CORRECTNESS),
    STANDARD(Lens.CORRECTNESS, Lens.TESTS),
    RISKY(Lens.CORRECTNESS, Lens.TESTS, Lens.SECURITY);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Lens> lenses;

    Lane(Lens... lenses) {
        this.lenses = List.of(lenses);
    }

    /** One review for each, in this order. */
    public List<Lens> lenses() {
        return lenses;
    }
}
