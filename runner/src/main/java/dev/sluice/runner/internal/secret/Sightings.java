package dev.sluice.runner.internal.secret;

import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The places in a text where secrets stand. */
final class Sightings {

    /** A shorter piece beside a cut tells next to nothing, and could be there by chance. */
    private static final int SHORTEST_PIECE = 6;

    private record Place(int start, int end, String name) {}

    private final String text;
    private final List<Place> places = new ArrayList<>();

    private Sightings(String text) {
        this.text = text;
    }

    static Sightings in(String text, List<Secret> secrets) {
        return secrets.isEmpty() ? new Sightings(text) : in(text, Unwrapped.of("", text), KnownSecrets.CUT, secrets);
    }

    /** {@code cutMark} is {@link KnownSecrets#CUT} as this text spells it. */
    static Sightings in(String text, Unwrapped unwrapped, String cutMark, List<Secret> secrets) {
        Sightings found = new Sightings(text);
        boolean isCut = text.contains(cutMark);
        for (Secret secret : secrets) {
            found.add(secret, text, position -> position);
            if (unwrapped.text().length() < text.length()) {
                found.add(secret, unwrapped.text(), unwrapped::origin);
            }
            for (int cut = isCut ? text.indexOf(cutMark) : -1; cut >= 0; cut = text.indexOf(cutMark, cut + 1)) {
                found.addPieces(cut, cut + cutMark.length(), secret);
            }
        }
        found.places.sort(Comparator.comparingInt(Place::start).thenComparingInt(place -> -place.end()));
        return found;
    }

    private void add(Secret secret, String searched, IntUnaryOperator origin) {
        String value = secret.value();
        for (int at = searched.indexOf(value); at >= 0; at = searched.indexOf(value, at + 1)) {
            places.add(new Place(origin.applyAsInt(at), origin.applyAsInt(at + value.length() - 1) + 1, secret.name()));
        }
    }

    private void addPieces(int cut, int afterCut, Secret secret) {
        String value = secret.value();
        for (int length = value.length() - 1; length >= SHORTEST_PIECE; length--) {
            if (text.regionMatches(cut - length, value, 0, length)) {
                places.add(new Place(cut - length, cut, secret.name()));
            }
            if (text.regionMatches(afterCut, value, value.length() - length, length)) {
                places.add(new Place(afterCut, afterCut + length, secret.name()));
            }
        }
    }

    /** The last position, up to this one, at which the text can be split without splitting a secret. */
    int gapBefore(int position) {
        int gap = position;
        for (int i = places.size() - 1; i >= 0; i--) {
            if (places.get(i).start() < gap && places.get(i).end() > gap) {
                gap = places.get(i).start();
            }
        }
        return gap;
    }

    String replaced() {
        return places.isEmpty() ? text : replacedUpTo(text.length());
    }

    /** The text up to a gap, with names in place of secrets. Secrets that overlap go under the first one's name. */
    String replacedUpTo(int gap) {
        StringBuilder safe = new StringBuilder();
        int done = 0;
        for (Place place : places) {
            if (place.start() >= gap) {
                break;
            }
            if (place.start() >= done) {
                safe.append(text, done, place.start()).append(place.name());
            }
            done = Math.max(done, place.end());
        }
        return safe.append(text, done, gap).toString();
    }
}
