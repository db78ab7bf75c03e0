package io.colql.internal.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A value's <b>head</b> is its first few bytes after those that it shares with its neighbours, as a number. Values whose heads
 * differ are in the order of those.
 */
public final class Heads {
    /** One byte less than a word, which leaves room for a difference's sign. */
    private static final int BYTES = 7;

    public static final long BELOW_ALL = -1;
    public static final long ABOVE_ALL = 1L << (BYTES * Byte.SIZE);

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Heads() {}

    /** Returns the head of some bytes, past whose end all count as zero. */
    public static long of(byte[] bytes, int from, int to) {
        if (from + Long.BYTES > bytes.length) {
            return ofLast(bytes, from, to);
        }
        long head = (long) WORDS.get(bytes, from) >>> Byte.SIZE;
        return to - from < BYTES ? head & -1L << ((BYTES - (to - from)) * Byte.SIZE) : head;
    }

    private static long ofLast(byte[] bytes, int from, int to) {
        long head = 0;
        for (int at = from; at < from + BYTES; at++) {
            head = head << Byte.SIZE | (at < to ? Byte.toUnsignedLong(bytes[at]) : 0);
        }
        return head;
    }

    /** Places a bound among the heads of values that share so many bytes with the one at a position. */
    public static long ofBound(byte[] bound, byte[] bytes, int from, int shared) {
        int order = shared == 0
                ? 0
                : Arrays.compareUnsigned(bound, 0, Math.min(shared, bound.length), bytes, from, from + shared);
        return order == 0 ? of(bound, shared, bound.length) : order < 0 ? BELOW_ALL : ABOVE_ALL;
    }
}
