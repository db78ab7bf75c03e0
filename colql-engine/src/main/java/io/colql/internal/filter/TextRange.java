package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings from one up to, but without, another. The first 14 bytes settle nearly every value: they are read as two
 * numbers, and compared by subtraction, since a branch on the answer would be a guess.
 */
final class TextRange implements BytesPredicate {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    /** One byte less than a word, which leaves room for a difference's sign. */
    private static final int PART = 7;

    private final byte[] low;
    private final byte @Nullable [] high;
    private final long lowHead;
    private final long lowTail;
    private final long highHead;
    private final long highTail;

    /** Without a high bound, the range has no end. */
    TextRange(byte[] low, byte @Nullable [] high) {
        this.low = low;
        this.high = high;
        this.lowHead = partOf(low, 0);
        this.lowTail = partOf(low, PART);
        this.highHead = high == null ? 1L << (PART * Byte.SIZE) : partOf(high, 0);
        this.highTail = high == null ? 0 : partOf(high, PART);
    }

    private static long partOf(byte[] bound, int from) {
        return part(Arrays.copyOf(bound, from + Long.BYTES), from, PART);
    }

    /** Returns the next few bytes, of which those past a length count as zero. */
    private static long part(byte[] bytes, int at, int length) {
        int missing = PART - Math.max(0, Math.min(length, PART));
        return (long) WORDS.get(bytes, at) >>> Byte.SIZE & -1L << (missing * Byte.SIZE);
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return bit(bytes, from, to) != 0;
    }

    @Override
    public long bit(byte[] bytes, int from, int to) {
        if (from + PART + Long.BYTES > bytes.length) {
            return testWhole(bytes, from, to) ? 1 : 0;
        }
        boolean full = to - from >= 2 * PART;
        long head = full ? part(bytes, from, PART) : part(bytes, from, to - from);
        long tail = full ? part(bytes, from + PART, PART) : part(bytes, from + PART, to - from - PART);
        if (((head ^ lowHead) | (tail ^ lowTail)) == 0 || ((head ^ highHead) | (tail ^ highTail)) == 0) {
            return testWhole(bytes, from, to) ? 1 : 0;
        }
        long pastLow = head - lowHead + ((tail - lowTail) >> 63);
        long pastHigh = head - highHead + ((tail - highTail) >> 63);
        return (pastHigh & ~pastLow) >>> 63;
    }

    private boolean testWhole(byte[] bytes, int from, int to) {
        return Arrays.compareUnsigned(bytes, from, to, low, 0, low.length) >= 0
                && (high == null || Arrays.compareUnsigned(bytes, from, to, high, 0, high.length) < 0);
    }
}
