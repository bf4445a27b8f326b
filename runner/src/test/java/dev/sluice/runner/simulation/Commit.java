package dev.sluice.runner.simulation;

import dev.sluice.port.Check;
import dev.sluice.port.Lens;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A commit, and the truth about its reviews and its CI. */
final class Commit {
    enum Kind {
        BASE,
        WORK,
        PUSHED,
        LESSONS,
        CLEAN_BASE_MERGE
    }

    final String id;
    final Kind kind;
    final List<Commit> parents;

    /** The newest version of the base that it holds. */
    final int base;

    /** By lens, the blocking findings of the latest review that no refuter has dismissed. */
    final Map<Lens, Set<String>> objections = new EnumMap<>(Lens.class);

    boolean touchesProtectedPath;
    Check.State ci;

    Commit(String id, Kind kind, int base, List<Commit> parents) {
        this.id = id;
        this.kind = kind;
        this.base = base;
        this.parents = parents;
        this.touchesProtectedPath = parents.stream().anyMatch(parent -> parent.touchesProtectedPath);
    }

    boolean holds(Commit other) {
        return this == other || parents.stream().anyMatch(parent -> parent.holds(other));
    }

    /** It passed these reviews, or adds only lessons and clean merges of the base to a commit that did. */
    boolean passed(List<Lens> lenses) {
        if (!objections.isEmpty() && objections.keySet().containsAll(lenses)) {
            return lenses.stream().allMatch(lens -> objections.get(lens).isEmpty());
        }
        return (kind == Kind.LESSONS || kind == Kind.CLEAN_BASE_MERGE)
                && parents.get(0).passed(lenses);
    }

    List<String> protectedPaths() {
        return touchesProtectedPath ? List.of(".github/workflows/ci.yml") : List.of();
    }
}
