package dev.sluice.runner.internal.dashboard;

import dev.sluice.workflow.Spend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every project's columns, narrowed to a view. */
record BoardPage(Frame frame, View view, List<Layout> layouts, List<Tile> tiles, List<Activity.Alert> alerts) {
    /** A page's size then hardly grows with the board's. */
    static final int CARDS_PER_COLUMN = 20;

    /**
     * @param total how many cards match, shown or not
     * @param spare whether the workflow has no use for the column
     */
    record Stack(String id, String name, List<Tile> shown, int total, boolean spare) {}

    long count(View.Group group) {
        return tiles.stream().filter(group::has).count();
    }

    Spend spend() {
        return total(tiles.stream());
    }

    Spend spend(Layout layout) {
        return total(tilesOf(layout));
    }

    boolean hasCards(Layout layout) {
        return tilesOf(layout).findAny().isPresent();
    }

    /** The project's own columns, then any other that a ticket was last seen in. */
    List<Stack> stacks(Layout layout) {
        Map<String, List<Tile>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        tilesOf(layout)
                .filter(view.filter())
                .sorted(Tile.ORDER)
                .forEach(tile -> byName.computeIfAbsent(tile.column().strip(), any -> new ArrayList<>())
                        .add(tile));
        List<Stack> stacks = new ArrayList<>();
        for (String name : layout.columns()) {
            stacks.add(stack(layout, name, Objects.requireNonNullElse(byName.remove(name), List.of())));
        }
        byName.forEach((name, cards) -> stacks.add(stack(layout, name, cards)));
        return stacks;
    }

    private Stack stack(Layout layout, String name, List<Tile> cards) {
        String id = layout.name() + ":" + name.replace(' ', '_');
        List<Tile> shown = id.equals(view.unfolded())
                ? cards
                : cards.stream().limit(CARDS_PER_COLUMN).toList();
        return new Stack(
                id, name, shown, cards.size(), !layout.workflowColumns().contains(name));
    }

    private Stream<Tile> tilesOf(Layout layout) {
        return tiles.stream().filter(tile -> tile.project().equals(layout.name()));
    }

    private static Spend total(Stream<Tile> tiles) {
        return tiles.map(Tile::spend).reduce(Spend.NONE, Spend::plus);
    }
}
