package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.spring.monitor.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Restores one table from its snapshot file, and writes the file on an interval, on demand and at shutdown. */
public final class SnapshotKeeper {
    private static final Log log = LogFactory.getLog("io.colql.snapshot");

    private final ColTable<?> table;
    private final SnapshotFile file;
    private final Duration interval;
    private final BooleanSupplier loaded;
    private final Recurring writes;

    private volatile RunLog runs = RunLog.EMPTY;
    private volatile @Nullable Instant restoredFileTime;
    private volatile @Nullable String restoreError;
    private volatile @Nullable Instant began;

    /** A table that is neither restored nor {@code loaded} is not written: it would come back empty, yet ready. */
    SnapshotKeeper(
            ColTable<?> table, SnapshotFile file, Duration interval, BooleanSupplier loaded, Background background) {
        this.table = table;
        this.file = file;
        this.interval = interval;
        this.loaded = loaded;
        this.writes = new Recurring(background, () -> isReady() ? write() : 0, () -> interval);
    }

    /** Returns the pause between writes, or zero if there is none. */
    public Duration interval() {
        return interval;
    }

    public RunLog runs() {
        return runs;
    }

    /** Returns when the write under way was due. It may still wait for a thread. */
    public @Nullable Instant writingSince() {
        Instant due = writes.runningSince();
        return due != null ? due : began;
    }

    public boolean restored() {
        return restoredFileTime != null;
    }

    /** Returns when the file that was restored at start-up had been written. */
    public @Nullable Instant restoredFileTime() {
        return restoredFileTime;
    }

    /** Returns why the file found at start-up was set aside. */
    public @Nullable String restoreError() {
        return restoreError;
    }

    /** Writes the file on this thread, and returns its size. Writers take turns, so the newest rows land last. */
    public synchronized long write() {
        if (!isReady()) {
            throw new ColqlException(ErrorCode.INVALID_ARGUMENT, table.name(), null, "has not loaded yet", null);
        }
        long start = System.nanoTime();
        began = Instant.now();
        try {
            long bytes = replaceFile();
            runs = runs.succeeded(RunLog.Run.since(start, bytes));
            return bytes;
        } catch (RuntimeException | Error e) {
            runs = runs.failed(Failures.describe(e));
            log.error("Table '" + table.name() + "' could not be written to " + file.path() + ": " + runs.error());
            throw e;
        } finally {
            began = null;
        }
    }

    private long replaceFile() {
        try {
            return file.replace(table::writeTo);
        } catch (IOException e) {
            throw new ColqlException(ErrorCode.IO_ERROR, table.name(), null, "cannot write " + file.path(), e);
        }
    }

    void restore() throws IOException {
        try (InputStream in = file.open()) {
            table.restore(in);
        }
        restoredFileTime = file.lastModified();
        log.info("Restored " + table.size() + " rows into table '" + table.name() + "' from " + file.path());
    }

    /** Keeps a file that could not be restored under another name, out of the way of the next write. */
    void setAside(RuntimeException why) throws IOException {
        Path kept = file.setAside();
        restoreError = Failures.describe(why);
        log.warn("Table '" + table.name() + "' could not be restored from " + file.path() + ": " + restoreError
                + ". The file is kept as " + kept + ", and the table loads from its source.");
    }

    void start() {
        writes.start();
    }

    void stop() {
        writes.stop();
    }

    void writeLast() {
        try {
            if (isReady()) {
                write();
            }
        } catch (ColqlException logged) {
            // The other tables still get their turn.
        }
    }

    private boolean isReady() {
        return restored() || loaded.getAsBoolean();
    }
}
