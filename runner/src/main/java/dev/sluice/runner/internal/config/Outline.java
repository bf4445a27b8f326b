package dev.sluice.runner.internal.config;

import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.secret.KnownSecrets.Secret;
import dev.sluice.runner.internal.secret.SecretValues;
import dev.sluice.workflow.internal.Prose;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file sets, key by key, without its comments and layout. */
final class Outline {
    /** No key is deeper, and an anchor may hold itself. */
    private static final int DEEPEST = 7;

    private static final int LONGEST_SHOWN = 200;
    private static final Pattern SHORT_FOR_TYPE = Pattern.compile("projects/[^/]+/(board|forge|agent(/stages/[^/]+)?)");
    private static final Pattern ORDERED = Pattern.compile("projects/[^/]+/review/lenses");

    /**
     * A key that has a value or a list.
     *
     * @param id the key in lower case, with slashes between its parts
     * @param key as typed
     * @param inherited whether it is written elsewhere, under an anchor
     */
    record Entry(String id, String key, List<String> values, Setting setting, boolean inherited) {
        /** A variable appears by its name, and a secret not at all. */
        String shown(KnownSecrets known) {
            if (setting.isSecret() && !(setting.isScalar() && setting.variable().isPresent())) {
                return "(a secret)";
            }
            String text = setting.isScalar()
                    ? values.get(0)
                    : setting.isMapping() && values.isEmpty() ? "{}" : "[" + String.join(", ", values) + "]";
            List<Secret> guessed = values.stream()
                    .flatMap(value -> SecretValues.in("", value).stream())
                    .map(value -> new Secret("(a secret)", value))
                    .toList();
            return Prose.line(new KnownSecrets(() -> guessed).redact(known.redact(text)), LONGEST_SHOWN);
        }

        @Override
        public String toString() {
            return key;
        }
    }

    private final Map<String, Entry> byId = new LinkedHashMap<>();

    Outline(Setting file) {
        file.entries().forEach(entry -> add(List.of(entry.name()), entry, false));
    }

    Collection<Entry> entries() {
        return byId.values();
    }

    Optional<Entry> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Whether both have the same under this key, or nothing. */
    boolean agrees(Outline other, String id) {
        return find(id).map(Entry::values).equals(other.find(id).map(Entry::values));
    }

    /** Whether the key holds further keys. */
    boolean hasBelow(String id) {
        return byId.keySet().stream().anyMatch(other -> other.startsWith(id + "/"));
    }

    private void add(List<String> path, Setting setting, boolean inherited) {
        if (setting.isBlank() || path.size() > DEEPEST) {
            return;
        }
        if (!setting.isMapping()) {
            put(
                    SHORT_FOR_TYPE.matcher(id(path)).matches() ? below(path, "type") : path,
                    setting.items().stream()
                            .filter(Setting::isScalar)
                            .map(Setting::literal)
                            .toList(),
                    setting,
                    inherited);
            return;
        }
        List<Setting> entries = setting.entries();
        if (entries.isEmpty() || ORDERED.matcher(id(path)).matches()) {
            put(path, entries.stream().map(entry -> Names.fold(entry.name())).toList(), setting, inherited);
        }
        entries.forEach(entry -> add(below(path, entry.name()), entry, inherited || entry.line() < setting.line()));
    }

    private void put(List<String> path, List<String> values, Setting setting, boolean inherited) {
        byId.put(id(path), new Entry(id(path), String.join(".", path), values, setting, inherited));
    }

    private static String id(List<String> path) {
        return Names.fold(String.join("/", path));
    }

    private static List<String> below(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
