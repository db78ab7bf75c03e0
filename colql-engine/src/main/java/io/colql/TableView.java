package io.colql;

import io.colql.internal.execute.Guarded;
import io.colql.internal.execute.KeyLookups;
import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.execute.Scope;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.json.JsonBodies;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The reading side of a table. {@link ColTable#snapshot()} returns one that stays on a single version, and keeps that
 * version in memory for as long as it is reachable.
 *
 * @param <T> the rows: a record, or {@link Row}
 */
public sealed class TableView<T> permits MutableTable {
    private final Shape<T> shape;
    private final Guarded<Scope<T>> source;

    TableView(Scope<T> scope) {
        this.shape = scope.shape();
        this.source = new Guarded<>(scope, scope);
    }

    /** Returns the table's name. */
    public final String name() {
        return shape.table();
    }

    /** Returns the table's columns. */
    public final Schema schema() {
        return shape.schema();
    }

    /** Returns the class of the rows: a record, or {@link Row}. */
    public final Class<T> rowType() {
        return shape.rowType();
    }

    /** Returns the columns of the declared key, or else of the only unique index; or none. */
    public final List<String> key() {
        HashIndex index = source.run(scope -> RowKey.findTableKey(shape, scope.version()));
        return index == null
                ? List.of()
                : index.key().columns().stream().map(StoredColumn::name).toList();
    }

    /** Returns the number of rows. */
    public final long size() {
        return source.run(scope -> scope.version().readable()).liveRows();
    }

    /** Returns a query of every row. */
    public ReadQuery<T> query() {
        return new ReadQuery<>(source.map(RowQuery::all));
    }

    /** Returns a query of the rows that meet a condition. */
    public ReadQuery<T> where(Condition<? super T> condition) {
        return query().where(condition);
    }

    /**
     * Returns the row with this key.
     *
     * @throws ColqlException {@code UNIQUE_INDEX_REQUIRED} if the column has no unique index
     */
    public final <V> Optional<T> findBy(ColumnRef<? super T, V> column, V key) {
        return source.run(scope -> KeyLookups.find(scope, "findBy", new RowKey(ColumnRef.termOf(column), key)));
    }

    /**
     * Returns the row with this key, in a column with a unique index; or with a list of values, in one such as {@code
     * a+b}.
     */
    public final Optional<T> findBy(String column, Object key) {
        return findBy(ColumnRef.named(column), key);
    }

    /**
     * Returns the row with this {@linkplain #key() key}: one value for each of its columns, or a list of them.
     *
     * @throws ColqlException {@code UNIQUE_INDEX_REQUIRED} if the table has no key
     */
    public final Optional<T> findByKey(Object... key) {
        return source.run(scope -> KeyLookups.find(scope, "findByKey", RowKey.ofTable(key)));
    }

    /**
     * Parses a client's JSON object into column values. Pass the result to an update, or insert it into a table of
     * {@link Row}s. Times are ISO 8601, enums go by name, and decimals are exact. An inner object sets columns of an
     * embedded record. It needs Jackson 2 or 3.
     *
     * @param settable the columns and embedded records that the client may set
     * @throws ColqlException if it is no JSON object, names no column or one that is not settable, has a value that
     *     does not fit, or has more than 10 MiB or 500,000 names and values. The starter answers these with
     *     HTTP 400
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Row parseJson(String json, ColumnRef<? super T, ?>... settable) {
        return source.run(scope -> {
            List<String> names = new ArrayList<>();
            for (ColumnRef<? super T, ?> column : Arguments.present(settable, "columns")) {
                names.add(Arguments.present(column, "column").name());
            }
            return JsonBodies.parse(shape, json, names);
        });
    }

    /** Does what {@link #parseJson(String, ColumnRef...)} does, with the columns by name. */
    public final Row parseJson(String json, String... settable) {
        return source.run(
                scope -> JsonBodies.parse(shape, json, Arrays.asList(Arguments.present(settable, "columns"))));
    }

    /** Does what {@link #parseJson(String, ColumnRef...)} does, for a client that may set all but the {@link #key()}. */
    public final Row parseJson(String json) {
        return source.run(scope -> JsonBodies.parse(shape, json));
    }
}
