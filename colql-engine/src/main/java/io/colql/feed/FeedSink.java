package io.colql.feed;

import io.colql.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table, as one run of a {@link Feed} sees it. Use it from one thread at a time. Only ColQL implements it, and
 * later releases may add methods.
 *
 * <p>Changes wait in a batch until {@link #commit} shows them all at once. A batch holds up to 500,000 changes or about
 * 64 MB of heap; one change more ends the run, and the next run reloads. A key is a list of values in the order of
 * {@link #key()}. Values are those that a {@link io.colql.Row} could give the column.
 *
 * <p>Once the sink has closed, changes and commits throw {@link java.util.concurrent.CancellationException}.
 */
public interface FeedSink {
    /** Returns the table's name. */
    String table();

    /** Returns the table's columns. */
    Schema schema();

    /** Returns the class of the table's rows: a record, or {@link io.colql.Row}. */
    Class<?> rowType();

    /** Returns the columns of the table's key. */
    List<String> key();

    /**
     * Returns the position of the table's rows, or null if the feed must reload. It may come from a snapshot, and so be
     * old or another feed's.
     */
    @Nullable
    String position();

    /** Names the place in the source of the changes that follow. Its {@code toString} is shown if one is refused. */
    void at(Object place);

    /** Adds a record of the table's class, or replaces the row with its key. */
    void upsert(Record row);

    /** Adds a row given by column name, or replaces the row with its key. A column that is left out is null. */
    void upsert(Map<String, ?> row);

    /** Sets some columns of the row with this key, perhaps the key's own. It is refused if there is no such row. */
    void update(List<?> key, Map<String, ?> columns);

    /** Deletes the row with this key, if there is one. */
    void delete(List<?> key);

    /**
     * Reports a change that could not be read. The commit stops at it or skips it, as for a change that the table
     * refuses.
     */
    void refuse(Exception cause);

    /**
     * Marks the end of a source transaction. If a later change in the batch is refused, the changes up to here are
     * still committed.
     */
    void endTransaction();

    /**
     * Applies the batch as one commit.
     *
     * @param position how far the table has then come, or null if the feed cannot go on from a position
     * @throws FeedException if the table refuses a change, unless the follower skips those
     */
    void commit(@Nullable String position);

    /**
     * Starts a reload: the changes that follow build a new set of rows, of any size. Readers still see the old rows.
     */
    void beginReload();

    /** Ends a reload, and commits the differences between the new rows and the table's. */
    void finishReload(@Nullable String position);

    /** Returns whether the run should go on. */
    boolean isOpen();

    /**
     * Returns whether the feed should now read to the end of its source and call {@link #caughtUp}. That is so at the
     * start of a run, after a reload, and while a caller waits to catch up.
     */
    boolean isAwaited();

    /** Returns a mark for {@link #caughtUp}. Take it before asking the source where its end is. */
    long mark();

    /**
     * Reports that the table has everything that the source held when the mark was taken. This makes the table ready.
     */
    void caughtUp(long mark);

    /** Reports how long the changes last committed took to arrive, or zero if the feed is idle. */
    void lag(Duration lag);

    /**
     * Reports that the table has everything that the source had committed at this time. Use it instead of {@link #lag}:
     * the lag is then the time since the last such moment, so it also grows if the feed hangs.
     */
    void confirm(Instant moment);

    /**
     * Makes the follower retry by itself after a refused change, instead of waiting for a refresh. Each retry reloads
     * the table, so use this for a source in which a bad row can be corrected.
     */
    void retryAfterRefusals();

    /** Shows what the feed is doing or waiting for, until it next catches up. */
    void activity(String activity);

    /** Waits for this long, or until the sink {@linkplain #isAwaited() is awaited} or closed. */
    void pause(Duration longest) throws InterruptedException;

    /**
     * Sets an action that interrupts the feed's own waiting, such as a blocking poll. Another thread runs it when
     * {@link #isAwaited()} becomes true or the sink closes, so it must be quick.
     */
    void onWake(Runnable action);
}
