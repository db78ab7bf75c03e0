package io.colql.internal.table;

import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Compaction;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What follows each write, under its lock: the rebuilder hears of it, and the table is compacted if it needs that. */
final class Tidier {
    /** How long to leave a table untidy after a failure, so that not every write tries again. */
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Shape<?> shape;
    private final Publisher publisher;
    private final Rebuilder rebuilder;
    private final Ticker ticker;
    private boolean paused;
    private long failedAt;

    Tidier(Shape<?> shape, Publisher publisher, Rebuilder rebuilder, Ticker ticker) {
        this.shape = shape;
        this.publisher = publisher;
        this.rebuilder = rebuilder;
        this.ticker = ticker;
    }

    /** The write's outcome is settled by now, so a failure here must not look like its own. */
    void afterWrite(Version base) {
        try {
            rebuilder.afterPublish(base, publisher.current());
            paused = paused && ticker.nanos() - failedAt < PAUSE_NANOS;
            while (!paused) {
                Version untidy = publisher.current();
                Optional<Version> tidied = Compaction.tidy(shape, untidy);
                if (tidied.isEmpty()) {
                    return;
                }
                publisher.publish(tidied.get());
                rebuilder.afterPublish(untidy, tidied.get());
            }
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            pause(failure);
        }
    }

    private void pause(Throwable failure) {
        paused = true;
        try {
            failedAt = ticker.nanos();
            Log.dropped("A compaction", shape.table(), failure);
        } catch (OutOfMemoryError | StackOverflowError stillExhausted) {
            // Even loading a class or a constant for the first time takes memory.
        }
    }
}
