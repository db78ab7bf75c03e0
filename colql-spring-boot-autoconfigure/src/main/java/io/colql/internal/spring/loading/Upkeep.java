package io.colql.internal.spring.loading;

import org.jspecify.annotations.Nullable;

/** What keeps one table's rows current and saved, if anything does. */
public record Upkeep(@Nullable Refresher source, @Nullable SnapshotKeeper snapshot) {
    public static final Upkeep NONE = new Upkeep(null, null);

    /** Returns false while a table waits for its first rows. */
    public boolean ready() {
        return source == null || source.hasLoaded() || (snapshot != null && snapshot.restored());
    }

    public void start() {
        if (source != null) {
            source.start();
        }
        if (snapshot != null) {
            snapshot.start();
        }
    }

    public void stop() {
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
