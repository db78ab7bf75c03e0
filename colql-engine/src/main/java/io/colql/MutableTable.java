package io.colql;

import io.colql.internal.execute.Guarded;
import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.write.RowEdit;
import io.colql.internal.write.Statements;
import io.colql.internal.write.WriteScope;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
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
    private final Guarded<WriteScope<T>> target;

    MutableTable(WriteScope<T> scope) {
        super(scope);
        this.target = new Guarded<>(scope, scope);
    }

    @Override
    public final Query<T> query() {
        return target.run(scope -> new Query<>(scope, new Guarded<>(scope, RowQuery.all(scope))));
    }

    @Override
    public final Query<T> where(Condition<? super T> condition) {
        return query().where(condition);
    }

    /** Adds a row at the end. */
    public final void insert(T row) {
        insertMany(Collections.singletonList(row));
    }

    /** Adds rows at the end, walking the iterable once, and returns their number. */
    public final long insertMany(Iterable<? extends T> rows) {
        return target.run(scope -> Statements.insert(scope, rows));
    }

    /** Replaces, in its place, the row with the same {@linkplain #key() key}, or else adds the row. */
    public final void upsert(T row) {
        upsertMany(Collections.singletonList(row));
    }

    /** Upserts each row, and returns how many were given. Of several with one key, the last wins. */
    public final long upsertMany(Iterable<? extends T> rows) {
        return target.run(scope -> Statements.upsert(scope, rows));
    }

    /**
     * Inserts the row. If a row with the same value in this column exists, replaces that one with {@code
     * merge(existing, row)} instead.
     *
     * @return the row as stored
     */
    public final T upsertBy(ColumnRef<? super T, ?> column, T row, BinaryOperator<T> merge) {
        return target.run(scope -> Statements.upsertBy(scope, ColumnRef.termOf(column), row, merge));
    }

    /**
     * Inserts the row. If a row with the same value in this column exists, replaces that one with {@code
     * merge(existing, row)} instead.
     */
    public final T upsertBy(String column, T row, BinaryOperator<T> merge) {
        return upsertBy(ColumnRef.named(column), row, merge);
    }

    /** Sets columns in the row with this key. Returns 1, or 0 if there is none. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, Assignment<? super T>... assignments) {
        return editBy("updateBy", column, key, () -> Assignment.edit(assignments));
    }

    /** Sets columns in the row with this key. Returns 1, or 0 if there is none. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final long updateBy(String column, Object key, Assignment<? super T>... assignments) {
        return updateBy(ColumnRef.named(column), key, assignments);
    }

    /** Sets columns, by name, in the row with this key. Returns 1, or 0 if there is none. */
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, Map<String, ?> values) {
        return editBy("updateBy", column, key, () -> RowEdit.assigning(values));
    }

    /** Sets columns, by name, in the row with this key. Returns 1, or 0 if there is none. */
    public final long updateBy(String column, Object key, Map<String, ?> values) {
        return updateBy(ColumnRef.named(column), key, values);
    }

    /** Replaces the row with this key with the function's result. Returns 1, or 0 if there is none. */
    public final <V> long updateBy(ColumnRef<? super T, V> column, V key, UnaryOperator<T> function) {
        return editBy("updateBy", column, key, () -> RowEdit.applying(function));
    }

    /** Replaces the row with this key with the function's result. Returns 1, or 0 if there is none. */
    public final long updateBy(String column, Object key, UnaryOperator<T> function) {
        return updateBy(ColumnRef.named(column), key, function);
    }

    /** Deletes the row with this key. Returns 1, or 0 if there is none. */
    public final <V> long deleteBy(ColumnRef<? super T, V> column, V key) {
        return editBy("deleteBy", column, key, RowEdit::deleting);
    }

    /** Deletes the row with this key. Returns 1, or 0 if there is none. */
    public final long deleteBy(String column, Object key) {
        return deleteBy(ColumnRef.named(column), key);
    }

    /**
     * Sets columns in the row with this {@linkplain #key() key}: its one value, or a list with a value for each of its
     * columns. Returns 1, or 0 if there is none.
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final long updateByKey(Object key, Assignment<? super T>... assignments) {
        return editByKey(key, () -> Assignment.edit(assignments));
    }

    /** Sets columns, by name, in the row with this key. Returns 1, or 0 if there is none. */
    public final long updateByKey(Object key, Map<String, ?> values) {
        return editByKey(key, () -> RowEdit.assigning(values));
    }

    /** Replaces the row with this key with the function's result. Returns 1, or 0 if there is none. */
    public final long updateByKey(Object key, UnaryOperator<T> function) {
        return editByKey(key, () -> RowEdit.applying(function));
    }

    /**
     * Deletes the row with this key: one value for each of its columns, or a list of them. Returns 1, or 0 if there is
     * none.
     */
    public final long deleteByKey(Object... key) {
        return target.run(scope -> Statements.edit(scope, "deleteByKey", RowKey.ofTable(key), RowEdit.deleting()));
    }

    /**
     * Replaces every row, and returns the new number. The indexes are built before the new rows show.
     *
     * <p>Outside a transaction, the rows are loaded off to the side: other threads go on reading and writing the old
     * rows until the swap, which discards those writes.
     */
    public final long replaceAll(Iterable<? extends T> rows) {
        return target.run(scope -> Statements.replace(scope, rows));
    }

    /** Deletes every row, and keeps the indexes. */
    public final void clear() {
        replaceAll(List.of());
    }

    private long editBy(String operation, ColumnRef<?, ?> column, Object key, Supplier<RowEdit<T>> edit) {
        return target.run(
                scope -> Statements.edit(scope, operation, new RowKey(ColumnRef.termOf(column), key), edit.get()));
    }

    private long editByKey(Object key, Supplier<RowEdit<T>> edit) {
        return target.run(scope -> Statements.edit(scope, "updateByKey", new RowKey(null, key), edit.get()));
    }
}
