package dev.sluice.port;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The cards that a board takes. Two projects that took the same would put two agents on one ticket.
 *
 * @param board whatever tells this board from others, and no secret
 * @param label without one, the whole board is claimed
 */
public record CardClaim(List<String> board, Optional<String> label) {
    public CardClaim {
        board = board.stream().map(CardClaim::fold).toList();
        label = label.map(CardClaim::fold);
    }

    public boolean overlaps(CardClaim other) {
        return board.equals(other.board) && (label.isEmpty() || other.label.isEmpty() || label.equals(other.label));
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
