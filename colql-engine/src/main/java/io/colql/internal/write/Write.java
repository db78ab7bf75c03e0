package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.report.LockWait;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write to one or more tables, in two phases. It holds their locks from its beginning until it is closed.
 *
 * <p>All that can fail happens first, on each table's {@link Draft}. {@link #publish} then shows the drafts together.
 * Closing a write that was not published leaves the tables as they were.
 */
public final class Write implements AutoCloseable {
    /** The write that this thread is inside of, if any. */
    private static final ThreadLocal<@Nullable Write> INNERMOST = new ThreadLocal<>();

    private final List<? extends Writer<?>> writers;
    private final Publisher[] publishers;
    private final @Nullable Draft[] drafts;
    private final @Nullable Write outer = INNERMOST.get();

    /** Whether it is the application's transaction over several tables, which neither holds nor is held by another write. */
    private final boolean forbidsNesting;

    private @Nullable Cascade cascade;
    private boolean isPublished;
    private LockWait wait = LockWait.NONE;

    private Write(List<? extends Writer<?>> writers, boolean forbidsNesting) {
        this.writers = writers;
        this.forbidsNesting = forbidsNesting;
        this.publishers = new Publisher[writers.size()];
        this.drafts = new Draft[writers.size()];
        for (int table = 0; table < publishers.length; table++) {
            writers.get(table).checkNotWriting();
            publishers[table] = writers.get(table).publisher();
        }
        if (outer != null && (forbidsNesting || outer.forbidsNesting)) {
            String detail = "Tables.write can neither hold another write nor be inside one, since the two would not "
                    + "be one transaction; name all the tables in one Tables.write, and write through its tx.of(table)";
            throw new ColqlException(
                    ErrorCode.REENTRANT_WRITE, writers.get(0).shape().table(), null, detail, null);
        }
    }

    /** Waits for the locks of different tables, which the other methods then know by their places in this list. */
    public static Write begin(List<? extends Writer<?>> writers) {
        return new Write(writers, false).lock();
    }

    static Write beginUnnested(List<? extends Writer<?>> writers) {
        return new Write(writers, true).lock();
    }

    private Write lock() {
        if (!Publisher.tryLockAll(publishers)) {
            long start = nanos();
            Publisher.lockAll(publishers);
            noteWaitSince(start);
        }
        INNERMOST.set(this);
        return this;
    }

    /** Takes the lock of a view or of watches, which a writer of another of their tables may hold. */
    private void lockDependent(Publisher dependent) {
        if (!dependent.tryLock()) {
            long start = nanos();
            dependent.lock();
            noteWaitSince(start);
        }
    }

    private void noteWaitSince(long start) {
        try {
            wait = wait.plus(start, nanos());
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            // The lock is held by now, and throwing would leave it so. Only the report of the wait is lost.
        }
    }

    /** Reads the clock of the first table that has a listener. */
    private long nanos() {
        for (Writer<?> writer : writers) {
            if (writer.context().monitor().isObserved()) {
                return writer.context().monitor().nanos();
            }
        }
        return 0;
    }

    /** Returns how long it has waited for other writers. */
    LockWait lockWait() {
        return wait;
    }

    /** Tells each of its tables if it had to wait. It has been published and closed. */
    void reportWait(String operation) {
        if (!wait.happened()) {
            return;
        }
        try {
            long nanos = nanos() - wait.since();
            writers.forEach(writer -> writer.context().monitor().reportWait(operation, nanos, wait.nanos()));
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            // Throwing would say that the write had not taken effect.
        }
    }

    /** Returns the changes so far to one of the tables. */
    public Draft draft(int table) {
        Draft draft = drafts[table];
        if (draft == null) {
            draft = new Draft(
                    writers.get(table).shape().table(),
                    publishers[table].current(),
                    writers.get(table).context().retention().condition());
            drafts[table] = draft;
        }
        return draft;
    }

    /** Throws away a table's draft, which is of no use after a statement has failed on it. */
    public void discard(int table) {
        if (drafts[table] != null) {
            drafts[table] = null;
            publishers[table].current().rollBack();
        }
    }

    /** Makes all drafts and their views current at one instant, and then notifies subscribers and tidies. If it throws, nothing has changed. */
    public void publish() {
        if (drafts.length != 1 || !writers.get(0).dependents().isEmpty()) {
            publishWith(List.of());
            return;
        }
        // The most common write, which needs no list of tables.
        Prepared only = Prepared.of(writers.get(0), draft(0));
        publishers[0].publish(only.after());
        drafts[0] = null;
        only.writer().published(only.before(), only.commit());
    }

    /** Publishes, and brings some dependents along even if no commit reaches them. Their locks are held until it closes. */
    public void publishWith(Collection<Dependent> dependents) {
        List<Prepared> tables = new ArrayList<>(drafts.length);
        boolean cascades = !dependents.isEmpty();
        for (int table = 0; table < drafts.length; table++) {
            tables.add(Prepared.of(writers.get(table), draft(table)));
            cascades |= !writers.get(table).dependents().isEmpty();
        }
        if (cascades) {
            cascade = new Cascade(tables);
            cascade.prepare(dependents, this::lockDependent);
        }
        Publisher[] all = new Publisher[tables.size()];
        Version[] after = new Version[all.length];
        for (int table = 0; table < all.length; table++) {
            all[table] = tables.get(table).writer().publisher();
            after[table] = tables.get(table).after();
        }
        Publisher.publishAll(all, after);

        // The write has taken effect, so nothing may be thrown from here on.
        isPublished = true;
        Arrays.fill(drafts, null);
        for (int table = 0; table < all.length; table++) {
            Prepared part = tables.get(table);
            part.writer().published(part.before(), part.commit());
        }
        if (cascade != null) {
            cascade.published();
        }
    }

    @Override
    public void close() {
        try {
            INNERMOST.set(outer);
            for (int table = 0; table < drafts.length; table++) {
                discard(table);
            }
        } finally {
            try {
                if (cascade != null) {
                    cascade.unlock(isPublished);
                }
            } finally {
                Publisher.unlockAll(publishers);
            }
        }
        if (cascade != null) {
            cascade.unlocked();
        }
    }
}
