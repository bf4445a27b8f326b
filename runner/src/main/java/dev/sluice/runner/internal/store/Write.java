package dev.sluice.runner.internal.store;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.TableField;
import org.jooq.TableRecord;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** A change to one row. Each table's statements are rendered once, as that costs several times more than running them. */
record Write(String sql, List<@Nullable Object> values) {
    private static final Map<Table<?>, String> UPSERTS = new ConcurrentHashMap<>();
    private static final Map<Field<?>, String> DELETES = new ConcurrentHashMap<>();
    private static final Map<Field<?>, String> TRIMS = new ConcurrentHashMap<>();

    /** Inserts or replaces a whole row. A column that isn't set becomes NULL, whatever its default. */
    static Write row(TableRecord<?> row) {
        return new Write(UPSERTS.computeIfAbsent(row.getTable(), Write::upsert), row.intoList());
    }

    static <T> Write deletion(TableField<?, T> key, T value) {
        return new Write(DELETES.computeIfAbsent(key, any -> delete(key)), List.of(value));
    }

    /** For a table whose rows are numbered without gaps. */
    static Write deletionOfAllButNewest(TableField<?, Long> id, int count) {
        return new Write(TRIMS.computeIfAbsent(id, any -> trim(id)), List.of(count));
    }

    private static String trim(TableField<?, Long> id) {
        return DSL.using(SQLDialect.SQLITE)
                .deleteFrom(id.getTable())
                .where(id.le(DSL.select(DSL.max(id).minus(DSL.param(id))).from(id.getTable())))
                .getSQL();
    }

    private static String upsert(Table<?> table) {
        List<Field<?>> columns = List.of(table.fields());
        return DSL.using(SQLDialect.SQLITE)
                .insertInto(table, columns)
                .values(Collections.nCopies(columns.size(), null))
                .onConflict(Objects.requireNonNull(table.getPrimaryKey()).getFields())
                .doUpdate()
                .setAllToExcluded()
                .getSQL();
    }

    private static <T> String delete(TableField<?, T> key) {
        return DSL.using(SQLDialect.SQLITE)
                .deleteFrom(key.getTable())
                .where(key.eq(DSL.param(key)))
                .getSQL();
    }
}
