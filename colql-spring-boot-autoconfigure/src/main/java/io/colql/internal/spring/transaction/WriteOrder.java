package io.colql.internal.spring.transaction;

import io.colql.ColTable;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue in which transactions write to their tables. Each takes a place after its last statement and before its
 * commit, while it holds its row locks, so two that changed one row stand in the order of their commits. It then
 * commits without waiting, and writes once no earlier place shares a table with it.
 *
 * <p>A place that takes too long is overtaken, since its connection may be dead, or its commit may need a lock that a
 * waiting thread holds. If it writes after all, its tables are in doubt.
 */
public final class WriteOrder {
    /** Writes get longer than commits: they may stand behind a large write, as those who overtook them would too. */
    private static final int WRITE_PATIENCE_FACTOR = 12;

    private final long patienceNanos;
    private final Consumer<ColTable<?>> onDoubt;
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    // Guarded by the lock, as are the fields of each place.
    private final Set<Place> queue = new LinkedHashSet<>();

    /**
     * Creates an empty queue.
     *
     * @param patience how long a commit may hold up later places
     * @param onDoubt hears of a table that may now differ from the database
     */
    public WriteOrder(Duration patience, Consumer<ColTable<?>> onDoubt) {
        this.patienceNanos = patience.toNanos();
        this.onDoubt = onDoubt;
    }

    private enum State {
        OUTSIDE,
        COMMITTING,
        WAITING,
        WRITING,
        OVERTAKEN
    }

    /** One transaction's place. */
    final class Place {
        private State state = State.OUTSIDE;
        private Set<ColTable<?>> tables = Set.of();
        private @Nullable Thread thread;
        private long deadline;

        /** Goes to the end of the queue, just before a commit. */
        void take(Set<ColTable<?>> written) {
            locked(() -> enqueue(written));
        }

        /** Runs the writes in their turn, and leaves. */
        void write(Set<ColTable<?>> written, Runnable writes) {
            try {
                locked(() -> {
                    if (state == State.OUTSIDE) {
                        enqueue(written);
                    }
                    if (state != State.OVERTAKEN) {
                        awaitTurn();
                    }
                });
                writes.run();
            } finally {
                if (leave() == State.OVERTAKEN) {
                    written.forEach(onDoubt);
                }
            }
        }

        /** Leaves without writing. */
        void giveUp(boolean mayHaveCommitted) {
            if (leave() != State.OUTSIDE && mayHaveCommitted) {
                tables.forEach(onDoubt);
            }
        }

        private void enqueue(Set<ColTable<?>> written) {
            queue.remove(this);
            queue.add(this);
            tables = written;
            thread = Thread.currentThread();
            deadline = System.nanoTime() + patienceNanos;
            become(State.COMMITTING);
        }

        /** Waits through interrupts, since the database has committed and the table must follow. */
        private void awaitTurn() {
            state = State.WAITING;
            boolean interrupted = false;
            for (Place ahead = firstAhead(); ahead != null; ahead = firstAhead()) {
                // One that waits is given up only through the place that it waits for.
                long left = ahead.state == State.WAITING ? patienceNanos : ahead.deadline - System.nanoTime();
                if (left <= 0 || Thread.currentThread().equals(ahead.thread)) {
                    queue.remove(ahead);
                    ahead.become(State.OVERTAKEN);
                    continue;
                }
                try {
                    changed.awaitNanos(left);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            state = State.WRITING;
            deadline = System.nanoTime() + WRITE_PATIENCE_FACTOR * patienceNanos;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        private @Nullable Place firstAhead() {
            return queue.stream()
                    .takeWhile(other -> other != this)
                    .filter(other -> !Collections.disjoint(other.tables, tables))
                    .findFirst()
                    .orElse(null);
        }

        /** Returns the state that it was in. */
        private State leave() {
            lock.lock();
            try {
                State last = state;
                queue.remove(this);
                become(State.OUTSIDE);
                return last;
            } finally {
                lock.unlock();
            }
        }

        private void become(State next) {
            state = next;
            changed.signalAll();
        }
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }
}
