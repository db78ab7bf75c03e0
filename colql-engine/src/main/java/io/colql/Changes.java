package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.live.Delivery;
import io.colql.internal.live.Notice;
import io.colql.internal.live.RowChanges;
import io.colql.internal.live.Watch;
import io.colql.internal.live.Watches;
import io.colql.internal.table.Pinned;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The net changes of one commit: its deletes, then its updates, then its inserts. It keeps the table's versions before
 * and after in memory for as long as it is reachable.
 *
 * @param <T> the rows
 */
public final class Changes<T> implements Iterable<Change<T>> {
    private final Scope<T> table;
    private final RowChanges<T> rows;

    private Changes(Scope<T> table, RowChanges<T> rows) {
        this.table = table;
        this.rows = rows;
    }

    /**
     * Starts a listener.
     *
     * @param watched a query to report the result of, and then only the commits that change it; or null for the table
     */
    static <T> Subscription subscribe(
            Writer<T> table, @Nullable QuerySpec<T> watched, Executor executor, Consumer<? super Changes<T>> listener) {
        Arguments.present(listener, "listener");
        Watch<T> watch = new Watch<>(table, watched == null ? QuerySpec.all(table.shape()) : watched);
        Arguments.present(executor, "executor");
        Consumer<Notice> notices = notice -> {
            RowChanges<T> rows = watch.next(notice);
            if (rows != null && (watched == null || rows.commit().isReset() || rows.size() > 0)) {
                listener.accept(new Changes<>(table, rows));
            }
        };
        Runnable end =
                watched == null ? Delivery.start(table, executor, notices) : Watches.start(watch, executor, notices);
        return end::run;
    }

    /**
     * Returns the number of the commit. A table counts the commits that change its rows, from 1. When a watch reports a
     * write to another table that its query reads, this is the number of the last commit to the watched table.
     */
    public long number() {
        return rows.commit().number();
    }

    /**
     * Returns whether the listener must discard the rows that it knows: a watch has begun, the table was reloaded, or
     * the listener fell too far behind. The changes are then one insert for each current row, unless there is a {@link
     * #failure()}.
     */
    public boolean isReset() {
        return rows.commit().isReset();
    }

    /**
     * Returns the exception that a watched query threw after this commit, such as an {@code OVERFLOW}. If there is one,
     * {@link #isReset()} is true, and reading the changes or their number throws it. The listener is next called, with
     * a reset, when the query works again. An {@link Error} comes as the cause of a {@link ColqlException}.
     */
    public Optional<RuntimeException> failure() {
        return Optional.ofNullable(rows.failure());
    }

    /** Returns the whole table as it was just after the commit. */
    public TableView<T> view() {
        return new TableView<>(new Pinned<>(table, rows.commit().after(), null));
    }

    /** Returns the number of changes, without building a row. */
    public int size() {
        RuntimeException failure = rows.failure();
        if (failure != null) {
            throw failure;
        }
        return rows.size();
    }

    /** Returns the changes. */
    public Stream<Change<T>> stream() {
        return IntStream.range(0, size()).mapToObj(position -> new Change<>(rows, position));
    }

    @Override
    public Iterator<Change<T>> iterator() {
        return stream().iterator();
    }

    @Override
    public String toString() {
        String what = isReset() ? "a reset to " + rows.size() + " rows" : rows.size() + " changes";
        return "commit " + number() + ": " + (rows.failure() == null ? what : "the query failed");
    }

    @JsonValue
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private Object json() {
        return rows.failure() == null
                ? new Json(number(), isReset(), stream().toList())
                : new FailedJson(number(), true, List.of(), true);
    }

    record Json(long number, boolean reset, List<?> changes) {}

    record FailedJson(long number, boolean reset, List<?> changes, boolean failed) {}
}
