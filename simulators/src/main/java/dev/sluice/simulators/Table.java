package dev.sluice.simulators;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Immutable rows by key, in the order first put, with a replica that can be made to lag. Guarded by its simulator. */
public final class Table<K, V> {
    private final Map<K, V> rows = new LinkedHashMap<>();
    private @Nullable Map<K, V> frozen;

    Table() {}

    /** The rows as they are, for writes to read and change. */
    public Map<K, V> primary() {
        return rows;
    }

    /** The rows as reads see them. */
    public Map<K, V> replica() {
        return Collections.unmodifiableMap(frozen == null ? rows : frozen);
    }

    void freeze() {
        frozen = new LinkedHashMap<>(rows);
    }

    void thaw() {
        frozen = null;
    }
}
