package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.RaisedAlert;
import dev.sluice.runner.Trouble;
import dev.sluice.runner.WorkerStatus;
import dev.sluice.workflow.Spend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every project's cards, narrowed to a view. */
final class BoardPage {
    static final int MOST_NEEDS = 5;
    static final int MOST_MATCHES = 48;
    private static final int MOST_NEEDS_ON_REQUEST = 100;
    private static final int MOST_ALERTS = 20;

    final Frame frame;
    final View view;
    final List<Layout> layouts;
    final Search search;
    final List<WorkerStatus> workers;
    private final List<Tile> tiles;
    private final List<RaisedAlert> alerts;

    /** What the search finds in every project and group, in the order in which it is shown. */
    private final List<Tile> found;

    BoardPage(
            Frame frame,
            View view,
            List<Layout> layouts,
            List<Tile> tiles,
            List<RaisedAlert> alerts,
            List<WorkerStatus> workers) {
        this.frame = frame;
        this.workers = workers;
        this.view = view;
        this.layouts = layouts;
        this.tiles = tiles;
        this.alerts = alerts;
        this.search = new Search(view.search());
        this.found = search.in(tiles.stream().sorted(Tile.ORDER).toList());
    }

    /** How many cards the group's link leads to. */
    long count(View.Group group) {
        return found.stream()
                .filter(tile -> view.covers(tile.project()) && group.has(tile))
                .count();
    }

    /** How many cards the project's link leads to. */
    long count(Layout layout) {
        return of(layout, found).filter(view.group()::has).count();
    }

    long countOfAllProjects() {
        return found.stream().filter(view.group()::has).count();
    }

    Spend spend() {
        return total(tiles.stream().filter(tile -> view.covers(tile.project())));
    }

    Spend spend(Layout layout) {
        return total(of(layout, tiles));
    }

    List<RaisedAlert> alerts() {
        return alerts.stream()
                .filter(alert -> view.covers(alert.project()))
                .limit(MOST_ALERTS)
                .toList();
    }

    List<Need> needs() {
        boolean asked = view.group() == View.Group.PERSON;
        if (view.isSearch() || !(asked || view.group() == View.Group.ALL)) {
            return List.of();
        }
        return Need.of(matching().filter(View.Group.PERSON::has).toList()).stream()
                .limit(asked ? MOST_NEEDS_ON_REQUEST : MOST_NEEDS)
                .toList();
    }

    Stack matches() {
        return Stack.of("matches", "Matches", matching().toList(), MOST_MATCHES, view);
    }

    /** Those whose columns are drawn. A filter leaves out each that it has emptied. */
    List<Layout> projects() {
        return layouts.stream()
                .filter(layout -> view.covers(layout.name()))
                .filter(layout -> view.group() == View.Group.ALL || count(layout) > 0)
                .toList();
    }

    boolean hasCards(Layout layout) {
        return of(layout, tiles).findAny().isPresent();
    }

    boolean isMovable(Tile tile) {
        return layouts.stream().anyMatch(layout -> layout.name().equals(tile.project()) && layout.hasLocalBoard());
    }

    /** The page of the card that was added last, by which the script finds it. */
    Optional<String> newest(Layout layout) {
        return of(layout, tiles)
                .map(Tile::key)
                .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .map(key -> Links.ticket(layout.name(), key));
    }

    /** Why a project's board may have cards that Sluice doesn't know of. The local board is read directly. */
    Optional<String> blindness(Layout layout) {
        if (layout.hasLocalBoard()) {
            return Optional.empty();
        }
        if (!layout.project().enabled()) {
            return Optional.of("The project is disabled, so its board isn't read.");
        }
        return frame.troubles().stream()
                .filter(trouble -> trouble.project().equals(layout.name()))
                .map(Trouble::text)
                .reduce((one, other) -> one + " " + other)
                .or(() -> frame.fault().map(fault -> Format.sentence(fault) + "."));
    }

    /** The project's own columns, then any other that a ticket was last seen in. */
    List<Stack> stacks(Layout layout) {
        Map<String, List<Tile>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        of(layout, found)
                .filter(view.group()::has)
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
        return Stack.column(layout.name() + ":" + name.replace(' ', '_'), name, cards, view, frame.now());
    }

    private Stream<Tile> matching() {
        return found.stream()
                .filter(tile -> view.covers(tile.project()) && view.group().has(tile));
    }

    private static Stream<Tile> of(Layout layout, List<Tile> tiles) {
        return tiles.stream().filter(tile -> tile.project().equals(layout.name()));
    }

    private static Spend total(Stream<Tile> tiles) {
        return tiles.map(Tile::spend).reduce(Spend.NONE, Spend::plus);
    }
}
