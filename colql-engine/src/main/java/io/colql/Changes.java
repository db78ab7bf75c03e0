package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.live.Delivery;
import io.colql.internal.live.RowChanges;
import io.colql.internal.table.Pinned;
import io.colql.internal.util.Arguments;
import io.colql.internal.write.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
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
        QuerySpec<T> query = watched == null ? QuerySpec.all(table.shape()) : watched;
        AtomicBoolean missed = new AtomicBoolean();
        Delivery delivery = Delivery.start(table, Arguments.present(executor, "executor"), watched != null, commit -> {
            // If the query's own callback throws, the listener misses this commit, and must start again with the next.
            RowChanges<T> rows =
                    RowChanges.of(table, query, missed.getAndSet(true) ? Delivery.resetAt(commit) : commit);
            missed.set(false);
            if (watched == null || rows.commit().isReset() || rows.size() > 0) {
                listener.accept(new Changes<>(table, rows));
            }
        });
        return delivery::close;
    }

    /** Returns the number of the commit. A table numbers those that change rows from 1. */
    public long number() {
        return rows.commit().number();
    }

    /**
     * Returns whether the listener must forget what it knew: a watch has begun, the table was reloaded, or the listener
     * fell too far behind. The changes are then an insert of each row that there is.
     */
    public boolean isReset() {
        return rows.commit().isReset();
    }

    /** Returns the whole table as it was just after the commit. */
    public TableView<T> view() {
        return new TableView<>(new Pinned<>(table, rows.commit().after()));
    }

    /** Returns the number of changes, without building a row. */
    public int size() {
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
        return "commit " + number() + (isReset() ? ": a reset to " + size() + " rows" : ": " + size() + " changes");
    }

    @JsonValue
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private Json json() {
        return new Json(number(), isReset(), stream().toList());
    }

    record Json(long number, boolean reset, List<?> changes) {}
}
