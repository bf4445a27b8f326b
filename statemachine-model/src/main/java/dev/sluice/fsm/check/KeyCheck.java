package dev.sluice.fsm.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tests that sampled situations which share a key would show a search the same. */
final class KeyCheck<S extends Enum<S>, F, E, X, W> {
    static final String NAME = "the key hides nothing";

    private record First<S extends Enum<S>, F, E, X, W>(Playthrough<S, F, E, X, W> route, Set<Object> notes) {}

    private record Difference<S extends Enum<S>, F, E, X, W>(Sample<S, F, E, X, W> one, Sample<S, F, E, X, W> other) {}

    private final Search<S, F, E, X, W> search;
    private final Map<Object, First<S, F, E, X, W>> firstWithKey = new HashMap<>();
    private long steps;
    private @Nullable Difference<S, F, E, X, W> difference;

    KeyCheck(Search<S, F, E, X, W> search) {
        this.search = search;
    }

    Result run(int samples) {
        Sampler<S, F, E, X, W> sampler = new Sampler<>(search.routeTo(0), this::compare);
        boolean exhausted = sampler.run(samples);
        if (difference != null) {
            lookBeyond(difference, samples);
            return Result.of(NAME, Result.Outcome.FAILS, describe(difference.one(), difference.other()));
        }
        String extent = exhausted ? "in all %,d situations" : "in %,d samples, which is no proof";
        return Result.of(NAME, Result.Outcome.HOLDS, String.format(Locale.ROOT, extent, sampler.taken()));
    }

    int keys() {
        return firstWithKey.size();
    }

    long steps() {
        return steps;
    }

    private Sample<S, F, E, X, W> compare(Playthrough<S, F, E, X, W> route) {
        Sample<S, F, E, X, W> sample = search.sample(route);
        steps += sample.exits().size();
        First<S, F, E, X, W> first =
                firstWithKey.computeIfAbsent(sample.key(), key -> new First<>(route, Set.copyOf(sample.notes())));
        if (difference == null && !first.notes().equals(sample.notes())) {
            difference = difference(search.sample(first.route()), sample);
        }
        if (difference == null && showsMoreThanSearch(sample)) {
            difference = difference(search.sample(search.routeToKey(sample.key())), sample);
        }
        return sample;
    }

    /** The situation that the search took for this key may be in no sample. It costs a replay, so it needs a reason. */
    private boolean showsMoreThanSearch(Sample<S, F, E, X, W> sample) {
        return search.complete()
                && search.reached(sample.key())
                && (sample.isNews() || sample.exits().stream().anyMatch(exit -> !search.reached(exit.key())));
    }

    private @Nullable Difference<S, F, E, X, W> difference(Sample<S, F, E, X, W> one, Sample<S, F, E, X, W> other) {
        return one.notes().equals(other.notes()) ? null : new Difference<>(one, other);
    }

    /** Shows the properties what follows the two situations, since that is where a hidden violation would be. */
    private void lookBeyond(Difference<S, F, E, X, W> found, int samples) {
        Set<Object> keys = new HashSet<>();
        Deque<Playthrough<S, F, E, X, W>> frontier =
                new ArrayDeque<>(List.of(found.other().route(), found.one().route()));
        for (int i = 0; i < samples && !frontier.isEmpty(); i++) {
            search.sample(frontier.remove()).exits().stream()
                    .filter(exit -> keys.add(exit.key()))
                    .forEach(exit -> frontier.add(exit.route()));
        }
    }

    private String describe(Sample<S, F, E, X, W> one, Sample<S, F, E, X, W> other) {
        return "A and B share a key, but differ.\n" + reaching("A", one) + reaching("B", other) + only("A", one, other)
                + only("B", other, one);
    }

    private String reaching(String letter, Sample<S, F, E, X, W> sample) {
        return letter + " is " + sample.situation() + "\n"
                + sample.route().trace().toString().indent(2);
    }

    private String only(String letter, Sample<S, F, E, X, W> sample, Sample<S, F, E, X, W> other) {
        return sample.notesMissingFrom(other).stream()
                .map(note -> "Only in " + letter + ": " + note + "\n")
                .collect(Collectors.joining());
    }
}
