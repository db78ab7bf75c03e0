package io.colql.internal.version;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's current version, and the lock under which it is replaced.
 *
 * <p>All that a version reaches was written before the volatile write that published it, and what the writer adds to
 * shared arrays afterwards lies beyond the counts that the version holds. So a reader never needs the
 * lock. Neither does a rebuild: it leaves its result in a mailbox, which whoever holds the lock empties.
 */
public final class Publisher {
    private static final AtomicLong RANKS = new AtomicLong();

    /** How long to wait for one lock while holding others. */
    private static final long PATIENCE_MILLIS = 50;

    /** A version that counts as current from the instant that a flag is set, which the other tables of its write share. */
    private record Pending(Version version, AtomicBoolean shown) {}

    /** Its place in the one order in which the locks of several tables are taken. */
    private final long rank = RANKS.incrementAndGet();

    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Runnable> mailbox = new ConcurrentLinkedQueue<>();
    private volatile Version current;
    private volatile @Nullable Pending pending;
    private volatile @Nullable Object follower;
    private volatile @Nullable Lockstep lockstep;
    private volatile @Nullable Derivation derivation;

    public Publisher(Version first) {
        first.commit();
        this.current = first;
    }

    public Version current() {
        Pending next = pending;
        return next != null && next.shown().get() ? next.version() : current;
    }

    /** Makes a version the current one. The caller holds the lock. It does not allocate, so it cannot fail halfway. */
    public void publish(Version next) {
        next.commit();
        current = next;
    }

    /** Makes a version of each table current, all at one instant. The caller holds the locks. If it throws, none is. */
    public static void publishAll(Publisher[] tables, Version[] versions) {
        if (tables.length == 1) {
            tables[0].publish(versions[0]);
            return;
        }
        AtomicBoolean shown = new AtomicBoolean();
        Pending[] next = new Pending[tables.length];
        Arrays.setAll(next, i -> new Pending(versions[i], shown));
        for (int i = 0; i < tables.length; i++) {
            versions[i].commit();
            tables[i].pending = next[i];
        }
        shown.set(true);
        for (int i = 0; i < tables.length; i++) {
            tables[i].current = versions[i];
            tables[i].pending = null;
        }
    }

    /** Returns the tables that it shares a database's moments with, if any. */
    public @Nullable Lockstep lockstep() {
        return lockstep;
    }

    void setLockstep(@Nullable Lockstep lockstep) {
        this.lockstep = lockstep;
    }

    /** Returns what stands for the feed that alone may change the rows, or null. */
    public @Nullable Object follower() {
        return follower;
    }

    /** The caller holds the lock. */
    public void setFollower(@Nullable Object follower) {
        this.follower = follower;
    }

    /** Returns how its rows come from other tables, or null unless it is a materialized view. */
    public @Nullable Derivation derivation() {
        return derivation;
    }

    public void setDerivation(Derivation derivation) {
        this.derivation = derivation;
    }

    public long rank() {
        return rank;
    }

    /** Takes the lock. The caller holds none of a higher rank that whoever holds this one could wait for. */
    public void lock() {
        lock.lock();
    }

    /** Takes the lock if nobody else holds it. */
    public boolean tryLock() {
        return lock.tryLock();
    }

    /** Takes the locks of different tables if none of them is held by another thread, and otherwise none. */
    public static boolean tryLockAll(Publisher[] tables) {
        int held = 0;
        while (held < tables.length && tables[held].tryLock()) {
            held++;
        }
        if (held == tables.length) {
            return true;
        }
        while (held > 0) {
            tables[--held].unlock();
        }
        return false;
    }

    public boolean isWriting() {
        return lock.isHeldByCurrentThread();
    }

    /**
     * Takes the locks of different tables, in the one order. A thread that writes to one table from inside a write to
     * another ignores that order, so after a long wait this lets go of the locks that it has, and starts again.
     */
    @SuppressWarnings("LockNotBeforeTry")
    public static void lockAll(Publisher[] tables) {
        if (tables.length == 1) {
            tables[0].lock.lock();
            return;
        }
        Publisher[] ordered = tables.clone();
        Arrays.sort(ordered, Comparator.comparingLong(table -> table.rank));
        int held = 0;
        boolean interrupted = false;
        try {
            while (held < ordered.length) {
                try {
                    if (ordered[held].lock.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                        held++;
                    } else {
                        Publisher busy = ordered[held];
                        while (held > 0) {
                            ordered[--held].unlock();
                        }
                        busy.awaitUnlocked();
                    }
                } catch (InterruptedException e) {
                    interrupted = true; // A write of one table waits through an interrupt too.
                }
            }
            held = 0;
        } finally {
            while (held > 0) {
                ordered[--held].unlock();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public static void unlockAll(Publisher[] tables) {
        unlockFrom(0, tables);
    }

    private static void unlockFrom(int first, Publisher[] tables) {
        if (first < tables.length) {
            try {
                tables[first].unlock();
            } finally {
                unlockFrom(first + 1, tables);
            }
        }
    }

    public void unlock() {
        drainAndUnlock();
        deliver();
    }

    /** Runs an action, which must not throw, under the lock: now if the lock is free, or else when its holder is done. */
    public void post(Runnable action) {
        mailbox.add(action);
        deliver();
    }

    /** Waits for any writer to finish, by when all that was posted has run. The caller holds no lock. */
    @SuppressWarnings("LockNotBeforeTry")
    public void awaitUnlocked() {
        lock.lock();
        unlock();
    }

    private void deliver() {
        // Checked again after each unlock, for mail that came while the lock was held but the mailbox already emptied.
        while (!mailbox.isEmpty() && !isWriting() && lock.tryLock()) {
            drainAndUnlock();
        }
    }

    private void drainAndUnlock() {
        try {
            for (Runnable action = mailbox.poll(); action != null; action = mailbox.poll()) {
                action.run();
            }
        } finally {
            lock.unlock();
        }
    }
}
