package io.colql;

import io.colql.internal.execute.Guarded;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.util.Daemons;
import io.colql.internal.write.RowEdit;
import io.colql.internal.write.Statements;
import io.colql.internal.write.WriteScope;
import io.colql.internal.write.Writer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A query that can also update or delete its rows. It is immutable, lazy, and reusable across threads: each refinement
 * returns a new query, and each terminal operation runs on the table as it is then.
 *
 * <p>A write finds its rows and changes them in one step, all or nothing, and acts on the window.
 *
 * @param <T> the rows
 */
public final class Query<T> extends ReadQuery<T> {
    private final WriteScope<T> target;

    Query(WriteScope<T> target, Guarded<RowQuery<T, T>> query) {
        super(query);
        this.target = target;
    }

    @Override
    Query<T> with(Guarded<RowQuery<T, T>> refined) {
        return new Query<>(target, refined);
    }

    @Override
    public Query<T> where(Condition<? super T> condition) {
        return (Query<T>) super.where(condition);
    }

    @Override
    public Query<T> filter(Predicate<? super T> callback) {
        return (Query<T>) super.filter(callback);
    }

    @Override
    public Query<T> orderBy(Sort<? super T> sort) {
        return (Query<T>) super.orderBy(sort);
    }

    @Override
    public Query<T> orderBy(Sort<? super T> first, Sort<? super T> second) {
        return (Query<T>) super.orderBy(first, second);
    }

    @Override
    public Query<T> orderBy(Sort<? super T> first, Sort<? super T> second, Sort<? super T> third) {
        return (Query<T>) super.orderBy(first, second, third);
    }

    @Override
    public Query<T> orderBy(List<? extends Sort<? super T>> sorts) {
        return (Query<T>) super.orderBy(sorts);
    }

    @Override
    public Query<T> orderBy(ColumnRef<? super T, ?> column) {
        return (Query<T>) super.orderBy(column);
    }

    @Override
    public Query<T> orderBy(String column) {
        return (Query<T>) super.orderBy(column);
    }

    @Override
    public Query<T> after(T row) {
        return (Query<T>) super.after(row);
    }

    @Override
    public Query<T> after(Map<String, ?> position) {
        return (Query<T>) super.after(position);
    }

    @Override
    public Query<T> limitBy(int rows, ColumnRef<? super T, ?> column) {
        return (Query<T>) super.limitBy(rows, column);
    }

    @Override
    public Query<T> limitBy(int rows, List<? extends ColumnRef<? super T, ?>> columns) {
        return (Query<T>) super.limitBy(rows, columns);
    }

    @Override
    public Query<T> limitBy(int rows, String... columns) {
        return (Query<T>) super.limitBy(rows, columns);
    }

    @Override
    public Query<T> offset(long rows) {
        return (Query<T>) super.offset(rows);
    }

    @Override
    public Query<T> limit(long rows) {
        return (Query<T>) super.limit(rows);
    }

    /** Sets columns in each row, and returns the number of rows. A record's constructor checks each result. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final long update(Assignment<? super T>... assignments) {
        return edit("update", () -> Assignment.edit(assignments));
    }

    /** Sets columns, by name, in each row, and returns the number of rows. */
    public long update(Map<String, ?> values) {
        return edit("update", () -> RowEdit.assigning(values));
    }

    /** Replaces each row with the function's result, in its place, and returns the number of rows. */
    public long update(UnaryOperator<T> function) {
        return edit("update", () -> RowEdit.applying(function));
    }

    /** Deletes the rows, and returns their number. */
    public long delete() {
        return edit("delete", RowEdit::deleting);
    }

    /**
     * Watches the query. The listener first gets the current rows, as a {@linkplain Changes#isReset() reset}, and then
     * each commit that changes them. That includes commits to the tables of the query's look-ups and relations. It is
     * called as a listener of {@link ColTable#onChange} is. Close the subscription to end the watch.
     *
     * <p>Only the rows that a commit affects are tested. A query with a limit or an offset is run again only if one of
     * those rows can change its result. If the query fails, the listener gets the {@link Changes#failure()}, and a
     * reset once it works again.
     *
     * @throws ColqlException {@code INVALID_QUERY} for a transaction's query, or one that looks into a snapshot
     */
    public Subscription watch(Consumer<? super Changes<T>> listener) {
        return watch(Daemons.listeners(), listener);
    }

    /** Watches the query, as {@link #watch(Consumer)} does, on an executor. */
    public Subscription watch(Executor executor, Consumer<? super Changes<T>> listener) {
        return query.run(rows -> {
            if (!(target instanceof Writer<T> table)) {
                throw new ColqlException(
                        ErrorCode.INVALID_QUERY,
                        target.shape().table(),
                        null,
                        "a transaction's query ends with it, so watch the table's",
                        null);
            }
            return Changes.subscribe(table, rows.spec(), executor, listener);
        });
    }

    private long edit(String operation, Supplier<RowEdit<T>> edit) {
        return query.run(rows -> Statements.edit(target, operation, rows.spec(), edit.get()));
    }
}
