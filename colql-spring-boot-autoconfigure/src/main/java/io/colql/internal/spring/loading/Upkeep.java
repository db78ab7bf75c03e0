package io.colql.internal.spring.loading;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What keeps one table's rows current and saved, if anything does. It has a source or a feed, and never both. */
public record Upkeep(
        @Nullable Refresher source,
        @Nullable FeedKeeper feed,
        @Nullable SnapshotKeeper snapshot) {
    public static final Upkeep NONE = new Upkeep(null, null, null);

    /** Returns false while a table waits for its first rows or, if it follows a feed, has not caught up yet. */
    public boolean ready() {
        if (feed != null) {
            return feed.status().ready();
        }
        return source == null || source.hasLoaded() || (snapshot != null && snapshot.restored());
    }

    /** Loads all rows again, or returns null if there is nothing to load them from. */
    public @Nullable CompletableFuture<Long> refresh() {
        if (feed != null) {
            return feed.refresh();
        }
        return source == null ? null : source.refresh();
    }

    public void start() {
        if (feed != null) {
            feed.start();
        }
        if (source != null) {
            source.start();
        }
        if (snapshot != null) {
            snapshot.start();
        }
    }

    public void stop() {
        if (feed != null) {
            feed.stop();
        }
        if (source != null) {
            source.stop();
        }
        if (snapshot != null) {
            snapshot.stop();
        }
    }

    /** Writes the snapshot for the next start. */
    public void finish() {
        if (snapshot != null) {
            snapshot.writeLast();
        }
    }
}
