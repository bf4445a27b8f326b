package dev.sluice.adapters.internal;

import dev.sluice.adapters.internal.Blocks.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A three-way merge of what Sluice wrote, what people have made of it, and what Sluice now wants. Where both changed a place, both stay. */
final class BodyMerge {
    private static final int NONE = -1;

    /** A block that Sluice wrote. */
    record Written(String fingerprint, boolean ticked) {}

    private final List<Written> before;
    private final List<Block> shown;
    private final List<Block> wanted;

    /** For each shown block, and each wanted one, its place in {@link #before}. */
    private final int[] shownWas;

    private final int[] wantedWas;

    /** For each wanted block, its place among those shown. */
    private final int[] shownAt;

    BodyMerge(List<Written> before, List<Block> shown, List<Block> wanted) {
        this.before = before;
        this.shown = shown;
        this.wanted = wanted;
        List<String> old = before.stream().map(Written::fingerprint).toList();
        List<String> shownPrints = shown.stream().map(Block::fingerprint).toList();
        List<String> wantedPrints = wanted.stream().map(Block::fingerprint).toList();
        shownWas = match(shownPrints, old);
        wantedWas = match(wantedPrints, old);
        // A new block may be there already, as on a pull request that has lost its record.
        shownAt = match(onlyNew(wantedPrints, wantedWas, "-"), onlyNew(shownPrints, shownWas, "_"));
        Map<Integer, Integer> shownByOld = new HashMap<>();
        IntStream.range(0, shown.size()).forEach(i -> shownByOld.put(shownWas[i], i));
        IntStream.range(0, wanted.size())
                .filter(i -> wantedWas[i] != NONE)
                .forEach(i -> shownAt[i] = shownByOld.getOrDefault(wantedWas[i], NONE));
    }

    List<Block> blocks() {
        Map<Integer, List<Block>> peoples = peoplesByPlace();
        List<Block> merged = new ArrayList<>(peoples.getOrDefault(0, List.of()));
        for (int i = 0; i < wanted.size(); i++) {
            int at = shownAt[i];
            if (at != NONE) {
                merged.add(
                        isToggled(at)
                                ? shown.get(at)
                                : shown.get(at).withTick(wanted.get(i).ticked()));
            } else if (wantedWas[i] == NONE) {
                merged.add(wanted.get(i));
            }
            merged.addAll(peoples.getOrDefault(i + 1, List.of()));
        }
        return merged;
    }

    /** What the next merge starts from. A box that a person changed is recorded as it was before, so that it stays theirs. */
    List<Written> written() {
        return IntStream.range(0, wanted.size())
                .mapToObj(i -> new Written(
                        wanted.get(i).fingerprint(),
                        (shownAt[i] != NONE && isToggled(shownAt[i]))
                                ? !shown.get(shownAt[i]).ticked()
                                : wanted.get(i).ticked()))
                .toList();
    }

    /**
     * People's blocks, by how many wanted ones come before them. Each follows the block that it followed. If Sluice has replaced
     * that one, it follows the replacement.
     */
    private Map<Integer, List<Block>> peoplesByPlace() {
        Map<Integer, Integer> wantedAt = new HashMap<>();
        IntStream.range(0, wanted.size()).forEach(i -> wantedAt.put(shownAt[i], i));
        Map<Integer, List<Block>> peoples = new HashMap<>();
        int place = 0;
        for (int at = 0; at < shown.size(); at++) {
            Integer kept = wantedAt.get(at);
            if (kept != null) {
                place = kept + 1;
            } else if (shownWas[at] == NONE || isToggled(at)) {
                peoples.computeIfAbsent(place, any -> new ArrayList<>()).add(shown.get(at));
            } else {
                while (place < wanted.size() && shownAt[place] == NONE) {
                    place++;
                }
            }
        }
        return peoples;
    }

    private boolean isToggled(int at) {
        return shown.get(at).ticked()
                != (shownWas[at] != NONE && before.get(shownWas[at]).ticked());
    }

    /** The fingerprints of the blocks that Sluice didn't write before, with a filler for the others. */
    private static List<String> onlyNew(List<String> prints, int[] was, String filler) {
        return IntStream.range(0, prints.size())
                .mapToObj(i -> was[i] == NONE ? prints.get(i) : filler)
                .toList();
    }

    /** Each item's place in the other list: by a longest common subsequence, and then for those that were moved. */
    private static int[] match(List<String> items, List<String> others) {
        Set<String> known = Set.copyOf(others);
        int[] shared = IntStream.range(0, items.size())
                .filter(i -> known.contains(items.get(i)))
                .toArray();
        short[][] common = new short[shared.length + 1][others.size() + 1];
        for (int i = shared.length - 1; i >= 0; i--) {
            for (int j = others.size() - 1; j >= 0; j--) {
                common[i][j] = (short)
                        (items.get(shared[i]).equals(others.get(j))
                                ? common[i + 1][j + 1] + 1
                                : Math.max(common[i + 1][j], common[i][j + 1]));
            }
        }
        int[] places = new int[items.size()];
        Arrays.fill(places, NONE);
        List<String> free = new ArrayList<>(others);
        int i = 0;
        int j = 0;
        while (i < shared.length && j < others.size()) {
            if (items.get(shared[i]).equals(others.get(j))) {
                free.set(j, "");
                places[shared[i++]] = j++;
            } else if (common[i + 1][j] >= common[i][j + 1]) {
                i++;
            } else {
                j++;
            }
        }
        for (int item : shared) {
            int moved = places[item] == NONE ? free.indexOf(items.get(item)) : NONE;
            if (moved != NONE) {
                places[item] = moved;
                free.set(moved, "");
            }
        }
        return places;
    }
}
