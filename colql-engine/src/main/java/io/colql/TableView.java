package io.colql;

import io.colql.internal.query.KeyLookups;
import io.colql.internal.query.QuerySpec;
import io.colql.internal.query.Scope;
import io.colql.internal.row.ColumnName;
import java.util.Optional;

/**
 * The reading side of a table. {@link ColTable#snapshot()} returns one that stays on a single version, and keeps that
 * version in memory for as long as it is reachable.
 *
 * @param <T> the rows: a record, or {@link Row}
 */
public sealed class TableView<T> permits MutableTable {
    private final Scope<T> scope;

    TableView(Scope<T> scope) {
        this.scope = scope;
    }

    /** Returns the table's name. */
    public final String name() {
        return scope.shape().table();
    }

    /** Returns the table's columns. */
    public final Schema schema() {
        return scope.shape().schema();
    }

    /** Returns the class of the rows: a record, or {@link Row}. */
    public final Class<T> rowType() {
        return scope.shape().rowType();
    }

    /** Returns the number of rows. */
    public final long size() {
        return scope.version().liveRows();
    }

    /** Returns a query of every row. */
    public ReadQuery<T> query() {
        return new ReadQuery<>(scope, QuerySpec.all(scope.shape()));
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
        return scope.attempt(() -> KeyLookups.find(scope, ReadQuery.id(column), key));
    }

    /** Returns the row with this key, in a column with a unique index. */
    public final Optional<T> findBy(String column, Object key) {
        return scope.attempt(() -> KeyLookups.find(scope, ColumnName.of(column), key));
    }
}
