package io.colql.internal.util;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the memory that one query holds until it ends, from any thread. */
public final class Allowance {
    /** Arrays that only make a query faster may take this much. */
    private static final long SHORTCUT_BYTES = Limits.QUERY_BYTES / 6;

    private final AtomicLong needed = new AtomicLong();
    private final AtomicLong results = new AtomicLong();
    private final AtomicLong shortcuts = new AtomicLong();

    /** Counts bytes that are about to be taken, or fails with {@code LIMIT_EXCEEDED}. */
    public void take(long bytes, String what) {
        Limits.checkHeap(needed.addAndGet(bytes), what, null);
    }

    /** Counts bytes of the result, or fails with {@code LIMIT_EXCEEDED}. */
    public void takeForResult(long bytes, String what) {
        check(results.addAndGet(bytes), what);
    }

    /** Notes that the result so far was handed over, as a stream's rows are one by one. */
    public void forgetResults() {
        results.set(0);
    }

    /** Fails with {@code LIMIT_EXCEEDED} unless there is room for bytes that will be held only for a while. */
    public void check(long bytes, String what) {
        Limits.checkHeap(needed.get() + bytes, what, null);
    }

    /** Returns whether the query holds so much that saving memory is worth some time. */
    public boolean isTight() {
        return needed.get() > Limits.QUERY_BYTES / 8;
    }

    /** Counts bytes that the query could do without, or returns false if it must. */
    public boolean grants(long bytes) {
        return shortcuts.getAndUpdate(taken -> taken + bytes <= SHORTCUT_BYTES ? taken + bytes : taken) + bytes
                <= SHORTCUT_BYTES;
    }
}
