package io.colql;

import io.colql.internal.execute.Guarded;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.util.Arguments;
import io.colql.internal.view.Views;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Rows that can be read and windowed: what {@code select} returns, and the part that all queries share.
 *
 * <p>It is lazy and reusable. Each terminal operation runs it anew on one version of the table, never waits for a
 * writer, and needs no closing. Lists that it returns are unmodifiable.
 *
 * @param <R> the rows
 */
public sealed class Results<R> implements Iterable<R> permits ReadQuery {
    private final Guarded<? extends RowQuery<?, R>> query;

    Results(Guarded<? extends RowQuery<?, R>> query) {
        this.query = query;
    }

    /** Skips rows. It applies before any limit, whichever was called first, and offsets add up. */
    public Results<R> offset(long rows) {
        return new Results<>(query.map(all -> all.offset(rows)));
    }

    /** Keeps at most this many rows. Of two limits, the smaller holds. */
    public Results<R> limit(long rows) {
        return new Results<>(query.map(all -> all.limit(rows)));
    }

    /**
     * Returns a <b>materialized view</b>: a read-only table that always equals this query, until it is {@linkplain
     * Tables#drop dropped}. A commit to any table that the query reads updates the view in the same step, at a cost in
     * proportion to the change. The view has the indexes of its record, and its rows are in no particular order. Its
     * key is that of the query's table, so select those columns.
     *
     * <p>A view never makes a write fail. If its query would fail, as on an overflow, reading the view fails instead.
     *
     * @throws ColqlException {@code INVALID_QUERY} if the query has an order, a window or a callback, or reads a
     *     snapshot or a transaction; {@code UNIQUE_INDEX_REQUIRED} if its table has no key; {@code INVALID_SCHEMA} or
     *     {@code TYPE_MISMATCH} if the rows do not fit a table
     */
    public ColTable<R> materialize() {
        return new ColTable<>(query.run(rows -> Views.of(rows, null)));
    }

    /** Does what {@link #materialize()} does, and gives the view a name other than its record's. */
    public ColTable<R> materialize(String name) {
        return new ColTable<>(query.run(rows -> Views.of(rows, Arguments.present(name, "name"))));
    }

    /** Returns the columns of each row. */
    public final Schema schema() {
        return query.run(RowQuery::schema);
    }

    /** Returns the same rows as {@link Row}s, for code that works on any table. */
    public final Results<Row> asRows() {
        return new Results<>(query.map(RowQuery::asRows));
    }

    /** Returns the rows. */
    public final List<R> list() {
        return query.run(RowQuery::list);
    }

    /** Returns the first row. */
    public final Optional<R> first() {
        return query.run(RowQuery::first);
    }

    /** Returns the rows of the version current now, found and built only as the stream asks for them. */
    public final Stream<R> stream() {
        int traits = Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.IMMUTABLE;
        Iterator<R> iterator = query.run(rows -> rows.iterator("stream"));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator, traits), false);
    }

    /** Returns the rows of the version current now, found and built only as the iterator asks for them. */
    @Override
    public final Iterator<R> iterator() {
        return query.run(rows -> rows.iterator("iterator"));
    }

    /** Passes each row to the action. The action may write to the table; this loop does not see those writes. */
    @Override
    public final void forEach(Consumer<? super R> action) {
        query.run(rows -> rows.forEach(Arguments.present(action, "action")));
    }

    /** Returns the number of rows, without building them. */
    public final long count() {
        return query.run(RowQuery::count);
    }

    /** Returns whether there is a row, stopping at the first. */
    public final boolean exists() {
        return query.run(RowQuery::exists);
    }

    /** Returns the rows within {@code offset} and {@code limit}, and how many there are without those. */
    public final ResultPage<R> page() {
        return query.run(RowQuery::page);
    }

    /**
     * Returns how {@link #list()} would run now. It rebuilds and schedules nothing, and calls no listener. It reads
     * rows only to plan a condition on another table.
     */
    public final QueryPlan explain() {
        return query.run(RowQuery::explain);
    }
}
