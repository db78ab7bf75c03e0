package io.colql.internal.version;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's current version, and the lock under which it is replaced.
 *
 * <p>All that a version reaches was written before the volatile write that published it, and what the writer adds to
 * shared arrays afterwards lies beyond the counts that the version holds. So a reader needs one volatile read, and
 * never the lock. Neither does a rebuild: it leaves its result in a mailbox, which whoever holds the lock empties.
 */
public final class Publisher {
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Runnable> mailbox = new ConcurrentLinkedQueue<>();
    private volatile Version current;
    private volatile @Nullable Object follower;

    public Publisher(Version first) {
        first.commit();
        this.current = first;
    }

    public Version current() {
        return current;
    }

    /** Makes a version the current one. The caller holds the lock. It does not allocate, so it cannot fail halfway. */
    public void publish(Version next) {
        next.commit();
        current = next;
    }

    /** Returns what stands for the feed that alone may change the rows, or null. */
    public @Nullable Object follower() {
        return follower;
    }

    /** The caller holds the lock. */
    public void setFollower(@Nullable Object follower) {
        this.follower = follower;
    }

    public boolean isWriting() {
        return lock.isHeldByCurrentThread();
    }

    @SuppressWarnings("LockNotBeforeTry")
    public void lock() {
        lock.lock();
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

    /** Returns once all that was posted has run, which may mean waiting for a writer. The caller holds no lock. */
    public void awaitDelivery() {
        lock();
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
