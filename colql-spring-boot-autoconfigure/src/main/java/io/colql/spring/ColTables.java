package io.colql.spring;

import io.colql.ColTable;
import io.colql.Tables;
import io.colql.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The application's tables: every {@link ColTable} bean, and every table that the {@link ColTableFactory} has made.
 *
 * <p>It is thread-safe, and usable in {@code @PostConstruct}. Applications use this interface and do not implement it;
 * later releases may add methods.
 */
public interface ColTables {
    /** Returns the tables in order of name. */
    List<ColTable<?>> all();

    /** Returns the table with exactly this name. */
    Optional<ColTable<?>> find(String name);

    /**
     * Returns whether a table has its rows. It has none while it waits for its first load in the background, and one
     * that follows a feed is ready once it has caught up.
     *
     * @throws io.colql.ColqlException {@code INVALID_ARGUMENT} if there is no such table
     */
    boolean isReady(String name);

    /**
     * Replaces a table's rows from its source, on a loading thread. Readers see the old rows or the new. The load
     * starts after this call, so it sees what was committed before; calls that wait for the same load share it. A
     * feed goes on from the new rows, even if it had stopped.
     *
     * @return the number of rows loaded, or the load's failure, which leaves the table as it was
     * @throws io.colql.ColqlException {@code INVALID_ARGUMENT} if there is no such table, or it has no source
     */
    CompletableFuture<Long> refresh(String name);

    /**
     * Returns a future that completes once a table has everything that its source had committed before this call. With
     * a feed that usually takes milliseconds, but it waits through an outage, so give it a timeout. Any other source is
     * {@linkplain #refresh refreshed}. While loading is turned off, as in a {@link ColqlTest}, it is complete at once.
     *
     * @return a future that fails with a {@link io.colql.feed.FeedException} if the feed has stopped or needs someone
     *     to act
     * @throws io.colql.ColqlException {@code INVALID_ARGUMENT} if there is no such table, or it has no source
     */
    CompletableFuture<Void> catchUp(String name);

    /**
     * Does what {@link #catchUp(String)} does for several tables or, given none, for all that have a source. The future
     * fails as soon as one table's does.
     */
    CompletableFuture<Void> catchUp(String... names);

    /** Does what {@link #catchUp(String...)} does, given the tables themselves. */
    CompletableFuture<Void> catchUp(ColTable<?> table, ColTable<?>... more);

    /** Returns a consistent snapshot of all tables, as {@link Tables#snapshot} does. It writes no file. */
    Tables.Snapshot snapshot();

    /**
     * Writes to a table, all or nothing, once this thread's Spring transaction has committed. If that rolls back,
     * nothing is written; if there is none, the write is made at once. A failure of the write reaches the caller of the
     * commit.
     *
     * <p>Transactions that changed one row of the database write to the table in the order of their commits. For that,
     * the write waits for commits that began before its own, but for five seconds at most. The table is loaded again
     * if a commit that was not waited for succeeds later, or if a commit's outcome is unknown.
     *
     * <p>A load from the table's source that is under way keeps the write: the rows that it changed are carried over by
     * their key. If it changed none, or the table has no key, the function is called again on the loaded rows. A load
     * may also bring the row first, so prefer {@code upsert} to {@code insert}.
     */
    <T> void afterCommit(ColTable<T> table, Consumer<? super Transaction<T>> write);

    /**
     * Writes a table's snapshot file now, on this thread.
     *
     * @throws io.colql.ColqlException {@code INVALID_ARGUMENT} if there is no such table, it has no snapshot path, or
     *     it has not loaded yet; {@code IO_ERROR}, which leaves the previous file as it was
     */
    void writeSnapshot(String name);
}
