package dev.sluice.runner.internal.rules;

import dev.sluice.port.Board;
import dev.sluice.port.CardClaim;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Sees that no two projects take the same cards. */
public final class Scopes {
    private final Map<CardClaim, String> claims = new LinkedHashMap<>();

    /** Notes an enabled project's board under a name for messages. Returns what is wrong with it, if anything. */
    public Optional<String> claim(Board board, String name) {
        return board.claim().flatMap(claim -> claim(claim, name));
    }

    public Optional<String> claim(CardClaim claim, String name) {
        Optional<String> fault = claims.entrySet().stream()
                .filter(earlier -> earlier.getKey().overlaps(claim))
                .map(earlier ->
                        "takes the same cards as " + earlier.getValue() + ". Give each project a label of its own.")
                .findFirst();
        claims.putIfAbsent(claim, name);
        return fault;
    }
}
