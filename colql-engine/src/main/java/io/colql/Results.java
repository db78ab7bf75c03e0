package io.colql;

import io.colql.internal.query.Projection;
import io.colql.internal.util.Arguments;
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
    private final Projection<?, R> projection;

    Results(Projection<?, R> projection) {
        this.projection = projection;
    }

    final Projection<?, R> projection() {
        return projection;
    }

    /** Skips rows. It applies before any limit, whichever was called first, and offsets add up. */
    public Results<R> offset(long rows) {
        return projection.scope().attempt(() -> new Results<>(projection.offset(rows)));
    }

    /** Keeps at most this many rows. Of two limits, the smaller holds. */
    public Results<R> limit(long rows) {
        return projection.scope().attempt(() -> new Results<>(projection.limit(rows)));
    }

    /** Returns the columns of each row. */
    public final Schema schema() {
        return projection.schema();
    }

    /** Returns the same rows as {@link Row}s, for code that works on any table. */
    public final Results<Row> asRows() {
        return new Results<>(projection.asRows());
    }

    /** Returns the rows. */
    public final List<R> list() {
        return projection.scope().attempt(() -> projection.list());
    }

    /** Returns the first row. */
    public final Optional<R> first() {
        return projection.scope().attempt(() -> projection.first());
    }

    /** Returns the rows of the version current now, found and built only as the stream asks for them. */
    public final Stream<R> stream() {
        int traits = Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.IMMUTABLE;
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(projection.iterator("stream"), traits), false);
    }

    /** Returns the rows of the version current now, found and built only as the iterator asks for them. */
    @Override
    public final Iterator<R> iterator() {
        return projection.iterator("iterator");
    }

    /** Passes each row to the action. The action may write to the table; this loop does not see those writes. */
    @Override
    public final void forEach(Consumer<? super R> action) {
        projection.scope().attempt(() -> projection.forEach(Arguments.present(action, "action")));
    }

    /** Returns the number of rows, without building them. */
    public final long count() {
        return projection.scope().attempt(() -> projection.count());
    }

    /** Returns whether there is a row, stopping at the first. */
    public final boolean exists() {
        return projection.scope().attempt(() -> projection.exists());
    }

    /** Returns the rows within {@code offset} and {@code limit}, and how many there are without those. */
    public final ResultPage<R> page() {
        return projection.scope().attempt(() -> projection.page());
    }

    /** Returns how {@link #list()} would run now. It scans, rebuilds and schedules nothing, and calls no listener. */
    public final QueryPlan explain() {
        return projection.explain();
    }
}
