package dev.sluice.runner.internal.config;

import dev.sluice.runner.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A mapping whose keys are all known. Keys are matched ignoring case, and one without a value counts as absent. */
final class Section {
    private final Setting whole;
    private final List<String> known;
    private final Map<String, Setting> present = new HashMap<>();

    Section(Setting whole, List<String> known) {
        this.whole = whole;
        this.known = known;
        for (Setting entry : whole.entries()) {
            String key = Names.find(entry.name(), known).orElseThrow(() -> unknown(entry));
            if (!entry.isBlank()) {
                present.put(key, entry);
            }
        }
    }

    Optional<Setting> get(String key) {
        if (!known.contains(key)) {
            throw new IllegalArgumentException(key + " isn't among " + known);
        }
        return Optional.ofNullable(present.get(key));
    }

    void with(String key, Consumer<Setting> use) {
        get(key).ifPresent(use);
    }

    /** For a key whose owner would mean something by {@code ""}, which mustn't pass for leaving it out. */
    void withEvenIfEmpty(String key, Consumer<Setting> use) {
        whole.entries().stream()
                .filter(entry -> Names.find(entry.name(), List.of(key)).isPresent() && !entry.isNull())
                .forEach(use);
    }

    Setting require(String key) {
        return get(key).orElseThrow(() -> mistake("needs `" + key + "`"));
    }

    UsageException mistake(String predicate) {
        return whole.mistake(predicate);
    }

    /** Refuses every key but these, which are all that {@code kind} takes. */
    void allowOnly(String kind, List<String> allowed) {
        for (String key : known) {
            if (present.containsKey(key) && Names.find(key, allowed).isEmpty()) {
                throw require(key).mistake("doesn't apply to " + kind + ", which takes " + String.join(", ", allowed));
            }
        }
    }

    private UsageException unknown(Setting entry) {
        if (known.isEmpty()) {
            return entry.mistake("is an unknown key. There are none here.");
        }
        String firstWord = entry.name().replaceFirst("(?s)[\\s:=].*", "");
        if (Names.find(firstWord, known).isPresent()) {
            return entry.mistake("is an unknown key. Write a colon and a space after `" + firstWord + "`.");
        }
        return entry.mistake("is an unknown key. Did you mean `" + Names.nearest(entry.name(), known)
                + "`? The keys here are " + String.join(", ", known) + ".");
    }
}
