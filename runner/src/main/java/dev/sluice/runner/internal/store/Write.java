package dev.sluice.runner.internal.store;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** A change to one row. Each table's statements are rendered once, as that costs several times more than running them. */
record Write(String sql, List<@Nullable Object> values) {
    private static final Map<Table<?>, String> UPSERTS = new ConcurrentHashMap<>();
    private static final Map<Table<?>, String> DELETES = new ConcurrentHashMap<>();

    /** Inserts or updates a whole row, given in the order of the table's columns. */
    static Write row(Table<?> table, @Nullable Object... values) {
        return new Write(UPSERTS.computeIfAbsent(table, Write::upsert), Arrays.asList(values));
    }

    /** For a table whose primary key is one column. */
    static Write deletion(Table<?> table, Object key) {
        return new Write(DELETES.computeIfAbsent(table, Write::delete), Arrays.asList(key));
    }

    private static String upsert(Table<?> table) {
        List<Field<?>> columns = List.of(table.fields());
        return DSL.using(SQLDialect.SQLITE)
                .insertInto(table, columns)
                .values(Collections.nCopies(columns.size(), null))
                .onConflict(key(table))
                .doUpdate()
                .setAllToExcluded()
                .getSQL();
    }

    private static String delete(Table<?> table) {
        return DSL.using(SQLDialect.SQLITE)
                .deleteFrom(table)
                .where(key(table).get(0).coerce(Object.class).eq(DSL.param(Object.class)))
                .getSQL();
    }

    private static List<? extends Field<?>> key(Table<?> table) {
        return Objects.requireNonNull(table.getPrimaryKey()).getFields();
    }
}
