package io.colql.internal.scan;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that the first thread of a scan to need it makes for all. The others do not idle meanwhile: they take
 * segments of each {@link SegmentFold} that the making runs, since the pool may have no other thread to send.
 */
public final class Once<V> {
    /** The innermost value that this thread is making. */
    private static final ThreadLocal<@Nullable Once<?>> MAKING = new ThreadLocal<>();

    private final ReentrantLock lock = new ReentrantLock();
    private final java.util.concurrent.locks.Condition changed = lock.newCondition();
    private volatile @Nullable V value;

    // Guarded by the lock.
    private boolean isBeingMade;
    private @Nullable Runnable work;

    /** What its maker was making when it began on this one. Only that thread reads it. */
    private @Nullable Once<?> outer;

    public @Nullable V getIfMade() {
        return value;
    }

    /** Returns the value. If making it fails, the next thread that needs it tries again. */
    public V get(Supplier<V> maker) {
        Runnable done = null;
        while (true) {
            V made = value;
            if (made != null) {
                return made;
            }
            boolean makes;
            lock.lock();
            try {
                while (isBeingMade && (work == null || work == done)) {
                    changed.awaitUninterruptibly();
                }
                makes = !isBeingMade && value == null;
                isBeingMade |= makes;
                done = work;
            } finally {
                lock.unlock();
            }
            if (makes) {
                make(maker);
            } else if (done != null) {
                done.run();
            }
        }
    }

    private void make(Supplier<V> maker) {
        outer = MAKING.get();
        MAKING.set(this);
        try {
            value = maker.get();
        } finally {
            MAKING.set(outer);
            announce(false, null);
        }
    }

    /** Offers work to all threads that wait for what this one is making. */
    static void offer(Runnable help) {
        for (Once<?> awaited = MAKING.get(); awaited != null; awaited = awaited.outer) {
            awaited.announce(true, help);
        }
    }

    private void announce(boolean making, @Nullable Runnable help) {
        lock.lock();
        try {
            isBeingMade = making;
            work = help;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
