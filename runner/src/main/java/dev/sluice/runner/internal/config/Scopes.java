package dev.sluice.runner.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sees that no two projects take the same cards, which would put two agents on one ticket. */
final class Scopes {
    private record Claim(List<String> board, Optional<String> label, Setting setting) {
        boolean overlaps(Claim other) {
            return board.equals(other.board) && (label.isEmpty() || other.label.isEmpty() || label.equals(other.label));
        }
    }

    private final List<Claim> claims = new ArrayList<>();

    /** {@code board} is whatever tells this board from others. Without a label, all of it is claimed. */
    void claim(List<String> board, Optional<String> label, Setting setting) {
        Claim claim = new Claim(board.stream().map(Names::fold).toList(), label.map(Names::fold), setting);
        for (Claim earlier : claims) {
            if (earlier.overlaps(claim)) {
                throw setting.mistake("takes the same cards as " + earlier.setting.place()
                        + ". Give each project a label of its own.");
            }
        }
        claims.add(claim);
    }
}
