package io.colql;

import io.colql.internal.table.Pinned;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Arguments;
import io.colql.internal.version.Moment;
import io.colql.internal.view.Views;
import io.colql.internal.write.OpenTransaction;
import io.colql.internal.write.Writer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes several tables at one moment.
 *
 * <pre>{@code
 * Tables.write(List.of(orders, lines), tx -> {
 *     tx.of(orders).insert(order);
 *     tx.of(lines).insertMany(items);
 * });
 * Tables.Snapshot now = Tables.snapshot(orders, lines);
 * }</pre>
 *
 * <p>A single query needs neither: it sees one moment of all the tables that it reads. Tables share their moments if
 * they are written by {@link #write}, or follow the same PostgreSQL database.
 */
public final class Tables {
    private Tables() {}

    /**
     * Returns a consistent snapshot of some tables, for several queries whose results must agree. It copies nothing,
     * and waits for no writer. If one of the tables follows PostgreSQL and is reloading or stopped, the snapshot shows
     * that database's tables as they last were together.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} if a table is named twice
     */
    public static Snapshot snapshot(ColTable<?>... tables) {
        return snapshot(Arguments.listOf(tables, "tables"));
    }

    /** Does what {@link #snapshot(ColTable...)} does. */
    public static Snapshot snapshot(Collection<? extends ColTable<?>> tables) {
        return new Snapshot(
                Moment.of(writersOf(tables).stream().map(Writer::publisher).toList()));
    }

    /**
     * Runs writes to several tables as one transaction. Other writers of these tables wait meanwhile, and readers see
     * all of the writes or none. If a write fails or the function throws, no table changes.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} if no table is named, or one twice; {@code FOLLOWED_TABLE} if one
     *     follows a feed; {@code REENTRANT_WRITE} if it is called inside another write, or the function writes to any
     *     table other than through the transaction
     */
    public static void write(Collection<? extends ColTable<?>> tables, Consumer<? super Write> writes) {
        Arguments.present(writes, "writes");
        writeAndGet(tables, transaction -> {
            writes.accept(transaction);
            return transaction;
        });
    }

    /** Runs several writes as one, as {@link #write} does, and returns the function's result. */
    public static <R extends @Nullable Object> R writeAndGet(
            Collection<? extends ColTable<?>> tables, Function<? super Write, R> writes) {
        Arguments.present(writes, "writes");
        List<Writer<?>> writers = writersOf(tables);
        Arguments.check(!writers.isEmpty(), "a write needs at least one table");
        return Writer.transact(writers, transaction -> writes.apply(new Write(transaction)));
    }

    /**
     * Drops a {@linkplain Results#materialize() materialized view}, which frees its rows and stops its updates. Reading
     * it, or a view of it, then fails with {@code INVALID_QUERY}. The indexes that it added to its sources stay.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} if the table is no view
     */
    public static void drop(ColTable<?> view) {
        Views.drop(TableAccess.of(view));
    }

    private static List<Writer<?>> writersOf(Collection<? extends ColTable<?>> tables) {
        Set<ColTable<?>> seen = new HashSet<>();
        return Arguments.present(tables, "tables").stream()
                .<Writer<?>>map(table -> {
                    Writer<?> writer = TableAccess.of(table).writer();
                    if (!seen.add(table)) {
                        throw new ColqlException(
                                ErrorCode.INVALID_ARGUMENT, table.name(), null, "the table is named twice", null);
                    }
                    return writer;
                })
                .toList();
    }

    /** Several tables at one moment, whose rows stay in memory for as long as it is reachable. It is thread-safe. */
    public static final class Snapshot {
        private final Moment moment;

        private Snapshot(Moment moment) {
            this.moment = moment;
        }

        /**
         * Returns one of the snapshot's tables, to query. Look-ups and relations in those queries read the snapshot
         * too, so their tables must be in it.
         *
         * @throws ColqlException {@code INVALID_ARGUMENT} if the snapshot lacks the table
         */
        public <T> TableView<T> of(ColTable<T> table) {
            return new TableView<>(
                    Pinned.at(moment, Arguments.present(table, "table").writer()));
        }
    }

    /** An open transaction over several tables. The rules of a {@link Transaction} hold for it as a whole. */
    public static final class Write {
        private final OpenTransaction transaction;

        private Write(OpenTransaction transaction) {
            this.transaction = transaction;
        }

        /**
         * Returns one of the transaction's tables, to read and write. Its queries see the transaction's writes, also
         * through look-ups and relations.
         *
         * @throws ColqlException {@code INVALID_ARGUMENT} if the write did not name the table
         */
        public <T> Transaction<T> of(ColTable<T> table) {
            return new Transaction<>(transaction.scopeOf(table == null ? null : table.writer()));
        }
    }
}
