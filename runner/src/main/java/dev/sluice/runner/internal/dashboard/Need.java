package dev.sluice.runner.internal.dashboard;

import dev.sluice.port.PullRequest;
import dev.sluice.runner.internal.display.Tone;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A line of the list of what needs a person.
 *
 * @param alike how many more tickets wait for the very same thing
 */
record Need(Tile tile, int alike) {
    private static final int MOST_ALIKE = 3;

    /** A cause that holds many tickets, such as an expired login, gets one line, and so buries no other. */
    static List<Need> of(List<Tile> tiles) {
        Map<List<String>, List<Tile>> byCause = new LinkedHashMap<>();
        for (Tile tile : tiles) {
            byCause.computeIfAbsent(List.of(tile.project(), tile.reason()), any -> new ArrayList<>())
                    .add(tile);
        }
        List<Need> needs = new ArrayList<>();
        for (List<Tile> held : byCause.values()) {
            if (held.size() > MOST_ALIKE) {
                needs.add(new Need(held.get(0), held.size() - 1));
            } else {
                held.forEach(tile -> needs.add(new Need(tile, 0)));
            }
        }
        needs.sort((one, other) -> Tile.ORDER.compare(one.tile, other.tile));
        return needs;
    }

    /** What its page is opened for. */
    String verb() {
        boolean hasChange = tile.pullRequest()
                .filter(pr -> pr.state() == PullRequest.State.OPEN)
                .isPresent();
        return hasChange && tile.tone() == Tone.TURN ? "Review" : "Open";
    }
}
