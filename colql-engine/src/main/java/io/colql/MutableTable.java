package io.colql;

import io.colql.internal.query.QuerySpec;
import io.colql.internal.write.Change;
import io.colql.internal.write.WriteScope;
import io.colql.internal.write.Writes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * The reads and writes that a {@link ColTable} and a {@link Transaction} share.
 *
 * <p>Each write is all or nothing, also when the caller's iterable or function throws. Uniqueness is judged at the end
 * of each write, so one update may swap two keys. The methods that take a key need a unique index on its column, and
 * fail with {@code UNIQUE_INDEX_REQUIRED} without one.
 *
 * @param <T> the rows: a record, or {@link Row}
 */
public abstract sealed class MutableTable<T> extends TableView<T> permits ColTable, Transaction {
    private final WriteScope<T> target;

    MutableTable(WriteScope<T> target) {
        super(target);
        this.target = target;
    }

    @Override
    public final Query<T> query() {
        return new Query<>(target, QuerySpec.all(target.shape()));
    }

    @Override
    public final Query<T> where(Condition<? super T> condition) {
        return query().where(condition);
    }

    /** Adds a row at the end. */
    public final void insert(T row) {
        Writes.insert(target, Collections.singletonList(row));
    }

    /** Adds rows at the end, walking the iterable once, and returns their number. */
    public final long insertMany(Iterable<? extends T> rows) {
        return Writes.insert(target, rows);
    }

    /** Replaces, in its place, the row with the same key in the table's one unique index, or else adds the row. */
    public final void upsert(T row) {
        Writes.upsert(target, Collections.singletonList(row));
    }

    /** Upserts each row, and returns how many were given. Of several with one key, the last wins. */
    public final long upsertMany(Iterable<? extends T> rows) {
        return Writes.upsert(target, rows);
    }

    /**
     * Adds the row or, if its key in this column is taken, replaces the holder with {@code merge(holder, row)}.
     *
     * @return the row as stored
     */
    public final T upsertBy(ColumnRef<? super T, ?> column, T row, BinaryOperator<T> merge) {
        return target.attempt(() -> Writes.upsertBy(target, ReadQuery.id(column), row, merge));
    }

    /** Adds the row or, if its key in this column is taken, replaces the holder with {@code merge(holder, row)}. */
    public final T upsertBy(String column, T row, BinaryOperator<T> merge) {
        return upsertBy(Columns.col(column), row, merge);
    }

    /** Sets columns in the row with this key. Returns 1, or 0 if there is none. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, Assignment<? super T>... assignments) {
        return target.attempt(() -> Writes.updateBy(target, ReadQuery.id(column), key, Assignment.change(assignments)));
    }

    /** Sets columns in the row with this key. Returns 1, or 0 if there is none. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final long updateBy(String column, Object key, Assignment<? super T>... assignments) {
        return updateBy(Columns.col(column), key, assignments);
    }

    /** Sets columns, by name, in the row with this key. Returns 1, or 0 if there is none. */
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, Map<String, ?> values) {
        return target.attempt(() -> Writes.updateBy(target, ReadQuery.id(column), key, Change.assigning(values)));
    }

    /** Sets columns, by name, in the row with this key. Returns 1, or 0 if there is none. */
    public final long updateBy(String column, Object key, Map<String, ?> values) {
        return updateBy(Columns.col(column), key, values);
    }

    /** Replaces the row with this key with the function's result. Returns 1, or 0 if there is none. */
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, UnaryOperator<T> function) {
        return target.attempt(() -> Writes.updateBy(target, ReadQuery.id(column), key, Change.applying(function)));
    }

    /** Replaces the row with this key with the function's result. Returns 1, or 0 if there is none. */
    public final long updateBy(String column, Object key, UnaryOperator<T> function) {
        return updateBy(Columns.col(column), key, function);
    }

    /** Deletes the row with this key. Returns 1, or 0 if there is none. */
    public final <V> long deleteBy(ColumnRef<? super T, V> column, V key) {
        return target.attempt(() -> Writes.deleteBy(target, ReadQuery.id(column), key));
    }

    /** Deletes the row with this key. Returns 1, or 0 if there is none. */
    public final long deleteBy(String column, Object key) {
        return deleteBy(Columns.col(column), key);
    }

    /**
     * Replaces every row, and returns the new number. The indexes are built before the new rows show.
     *
     * <p>Outside a transaction, the rows are loaded off to the side: other threads go on reading and writing the old
     * rows until the swap, which discards those writes.
     */
    public final long replaceAll(Iterable<? extends T> rows) {
        return Writes.replace(target, rows);
    }

    /** Deletes every row, and keeps the indexes. */
    public final void clear() {
        replaceAll(List.of());
    }
}
