package io.colql.feed;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.internal.feed.FeedRunner;
import io.colql.internal.table.TableAccess;
import io.colql.internal.util.Arguments;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps a table equal to the source of a {@link Feed}, on a daemon thread of its own, until it is closed. Meanwhile
 * other writes to the table fail with {@code FOLLOWED_TABLE}, though its indexes may be changed. It is thread-safe.
 *
 * <pre>{@code
 * Follower follower = Follower.start(products, feed);
 * follower.catchUp().join();
 * }</pre>
 */
public final class Follower implements AutoCloseable {
    /** What to do at a change that the table refuses. */
    public enum OnError {
        /** Stop before the change's transaction. */
        STOP,
        /** Count the change and go on without it, so that its row stays as it was until a reload. */
        SKIP
    }

    private final FeedRunner runner;

    private Follower(FeedRunner runner) {
        this.runner = runner;
    }

    /** Starts to follow, and will stop at a change that the table refuses. */
    public static Follower start(ColTable<?> table, Feed feed) {
        return start(table, feed, OnError.STOP);
    }

    /**
     * Starts to follow, and returns at once. To go on from a snapshot, restore it first.
     *
     * @throws ColqlException {@code UNIQUE_INDEX_REQUIRED} if the table has no key; {@code FOLLOWED_TABLE} if it has a
     *     follower already
     */
    public static Follower start(ColTable<?> table, Feed feed, OnError onError) {
        return new Follower(FeedRunner.start(
                TableAccess.of(table),
                Arguments.present(feed, "feed"),
                Arguments.present(onError, "error policy") == OnError.SKIP));
    }

    /**
     * Returns a future that completes once the table holds all that the source had committed before this call. It waits
     * through breaks, so give it a timeout. It fails with a {@link FeedException} if the feed is stopped or closed, or
     * needs someone to act.
     */
    public CompletableFuture<Void> catchUp() {
        return runner.catchUp();
    }

    /**
     * Reloads all rows and then follows the source again, even if the feed had stopped. The future behaves like that of
     * {@link #catchUp}.
     */
    public CompletableFuture<Void> refresh() {
        return runner.refresh();
    }

    /** Returns how the feed is doing, without waiting for it. */
    public FeedStatus status() {
        return runner.status();
    }

    /**
     * Ends the feed, and waits up to ten seconds for it to let go of its source. The table keeps its rows, and takes
     * writes again.
     */
    @Override
    public void close() {
        runner.close();
    }
}
