package dev.sluice.runner.internal.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A column or a list of cards. A long one is folded, so that a page's size hardly grows with the board's.
 *
 * @param total how many cards it has, shown or not
 * @param unfolded whether a person asked for all of a long one
 */
record Stack(String id, String name, List<Tile> shown, int total, boolean unfolded) {
    static final int CARDS_PER_COLUMN = 20;
    private static final int FINISHED_PER_COLUMN = 10;
    private static final int MOST_ARRIVALS = 3;
    private static final Duration RECENTLY = Duration.ofMinutes(10);

    static Stack of(String id, String name, List<Tile> cards, int most, View view) {
        boolean unfolded = cards.size() > most && id.equals(view.unfolded());
        return new Stack(id, name, unfolded ? cards : cards.stream().limit(most).toList(), cards.size(), unfolded);
    }

    /** Its latest arrivals take the last places, so that no card vanishes as it is added or moved. */
    static Stack column(String id, String name, List<Tile> cards, View view, Instant now) {
        List<Tile> arrivals = cards.stream()
                .filter(tile -> tile.touched().isAfter(now.minus(RECENTLY)))
                .sorted(Comparator.comparing(Tile::touched).reversed())
                .limit(MOST_ARRIVALS)
                .toList();
        int most = cards.stream().allMatch(Tile::isFinished) ? FINISHED_PER_COLUMN : CARDS_PER_COLUMN;
        Stack plain = of(id, name, cards, most, view);
        if (!plain.isFolded()) {
            return plain;
        }
        List<Tile> shown = new ArrayList<>();
        int room = most - arrivals.size();
        for (Tile tile : cards) {
            if (arrivals.contains(tile) || room-- > 0) {
                shown.add(tile);
            }
        }
        return new Stack(id, name, shown, cards.size(), false);
    }

    boolean isFolded() {
        return shown.size() < total;
    }
}
