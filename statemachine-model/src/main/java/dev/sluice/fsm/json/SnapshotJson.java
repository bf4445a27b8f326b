package dev.sluice.fsm.json;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.fsm.Machine;
import dev.sluice.fsm.Snapshot;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Writes a machine's snapshots as {@code {"machine", "version", "state", "facts"}}, and reads them back. It is
 * immutable and safe to share between threads; make one and keep it.
 *
 * <p>Facts may be records, collections, {@code Optional}s and {@code java.time} values, which are written as ISO text.
 * Other types take Jackson's annotations, or a {@link #with module}.
 *
 * @param <S> the states
 * @param <F> the facts
 */
public final class SnapshotJson<S extends Enum<S>, F> {
    private static final List<String> FIELDS = List.of("machine", "version", "state", "facts");

    private final Machine<S, F, ?, ?> machine;
    private final Type factsType;
    private final StrictJson json;
    private final int oldest;

    /** One for each version from the oldest on, up to the current one. */
    private final List<Consumer<ObjectNode>> upgrades;

    private SnapshotJson(
            Machine<S, F, ?, ?> machine,
            Type factsType,
            StrictJson json,
            int oldest,
            List<Consumer<ObjectNode>> upgrades) {
        this.machine = Objects.requireNonNull(machine, "machine");
        this.factsType = factsType;
        this.json = json;
        this.oldest = oldest;
        this.upgrades = upgrades;
    }

    /** Starts at version 1. */
    public static <S extends Enum<S>, F> SnapshotJson<S, F> of(Machine<S, F, ?, ?> machine, Class<F> facts) {
        return start(machine, facts);
    }

    /** Starts at version 1, for facts of a generic type such as {@code List<Order>}. */
    public static <S extends Enum<S>, F> SnapshotJson<S, F> of(Machine<S, F, ?, ?> machine, TypeReference<F> facts) {
        return start(machine, facts.getType());
    }

    private static <S extends Enum<S>, F> SnapshotJson<S, F> start(Machine<S, F, ?, ?> machine, Type facts) {
        return new SnapshotJson<>(machine, facts, StrictJson.standard(), 1, List.of());
    }

    /** A copy that also has these modules. Where two handle a type, the later one wins. */
    public SnapshotJson<S, F> with(Module... modules) {
        return new SnapshotJson<>(machine, factsType, json.with(modules), oldest, upgrades);
    }

    /**
     * A copy that starts at this version and refuses older ones, for when their upgrades are no longer needed.
     *
     * @throws IllegalArgumentException if the version is below 1, or an upgrade has been declared
     */
    public SnapshotJson<S, F> startingAt(int version) {
        if (version < 1) {
            throw new IllegalArgumentException("a version is at least 1, not " + version);
        }
        if (!upgrades.isEmpty()) {
            throw new IllegalArgumentException("startingAt must come before upgradeFrom");
        }
        return new SnapshotJson<>(machine, factsType, json, version, upgrades);
    }

    /**
     * A copy at the next version. It reads a snapshot of version {@code from} by letting {@code upgrade} change the
     * {@code state} and {@code facts} of the stored object in place. Older snapshots pass through each upgrade in turn.
     *
     * @throws IllegalArgumentException unless {@code from} is the current version
     */
    public SnapshotJson<S, F> upgradeFrom(int from, Consumer<ObjectNode> upgrade) {
        Objects.requireNonNull(upgrade, "upgrade");
        if (from != version()) {
            throw new IllegalArgumentException("the next upgrade must be from version " + version() + ", not " + from);
        }
        return new SnapshotJson<>(
                machine,
                factsType,
                json,
                oldest,
                Stream.concat(upgrades.stream(), Stream.of(upgrade)).toList());
    }

    /** The version that is written. */
    public int version() {
        return oldest + upgrades.size();
    }

    /**
     * The snapshot as one line. It is read back first, so that a loss shows now rather than after a restart.
     *
     * @throws IllegalArgumentException if the text couldn't be read, or would give other facts
     */
    public String write(Snapshot<S, F> snapshot) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("machine", machine.name());
        fields.put("version", version());
        fields.put("state", snapshot.state().name());
        fields.put("facts", snapshot.facts());
        try {
            String text = json.write(fields);
            requireComesBack(snapshot.facts(), text);
            return text;
        } catch (IllegalArgumentException e) {
            throw refusal("write", e);
        }
    }

    /**
     * The snapshot that the text holds, upgraded to the current version.
     *
     * @throws IllegalArgumentException that names the cause, if the text is anything else
     */
    public Snapshot<S, F> read(String text) {
        try {
            return snapshot(text);
        } catch (IllegalArgumentException e) {
            throw refusal("read", e);
        }
    }

    private Snapshot<S, F> snapshot(String text) {
        ObjectNode stored = json.parse(text);
        requireFields(stored);
        String owner = stored.get("machine").textValue();
        if (!owner.equals(machine.name())) {
            throw new IllegalArgumentException("it belongs to machine '" + owner + "'");
        }
        upgrade(stored);
        @SuppressWarnings("unchecked") // The type was given as that of F.
        F facts = (F) json.read(stored, "facts", factsType);
        if (facts == null) {
            throw new IllegalArgumentException("the facts are null");
        }
        try {
            return machine.snapshot(stored.get("state").textValue(), facts);
        } catch (NullPointerException nullOnTheWayToTheWaits) {
            throw new IllegalArgumentException("the facts' waits are null", nullOnTheWayToTheWaits);
        }
    }

    private void upgrade(ObjectNode stored) {
        int written = stored.get("version").intValue();
        if (written > version()) {
            throw new IllegalArgumentException(
                    "it is version " + written + ", and this program knows none after " + version());
        }
        if (written < oldest) {
            throw new IllegalArgumentException(
                    "it is version " + written + ", and there is no upgrade from one before " + oldest);
        }
        for (int from = written; from < version(); from++) {
            try {
                upgrades.get(from - oldest).accept(stored.put("version", from));
                requireFields(stored);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException("the upgrade from version " + from + " failed: " + e, e);
            }
        }
    }

    private static void requireFields(ObjectNode stored) {
        for (String field : FIELDS) {
            if (!stored.has(field)) {
                throw new IllegalArgumentException("missing field '" + field + "'");
            }
        }
        require(stored, "machine", JsonNode::isTextual, "text");
        require(stored, "version", JsonNode::isInt, "a whole number");
        require(stored, "state", JsonNode::isTextual, "text");
        stored.fieldNames().forEachRemaining(field -> {
            if (!FIELDS.contains(field)) {
                throw new IllegalArgumentException("unknown field '" + field + "'");
            }
        });
    }

    private static void require(ObjectNode stored, String field, Predicate<JsonNode> fits, String kind) {
        JsonNode value = stored.get(field);
        if (!fits.test(value)) {
            throw new IllegalArgumentException("'" + field + "' must be " + kind + ", not " + value);
        }
    }

    private void requireComesBack(F facts, String text) {
        F back;
        try {
            back = snapshot(text).facts();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it couldn't be read back: " + e.getMessage(), e);
        }
        if (!Likeness.same(facts, back)) {
            throw new IllegalArgumentException("the facts would be read back as others that aren't equal to them. "
                    + "Does a class lack equals, is a field ignored, or is its type not declared, as with Object?");
        }
    }

    private IllegalArgumentException refusal(String verb, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                "can't " + verb + " a snapshot of machine '" + machine.name() + "': " + cause.getMessage(), cause);
    }
}
