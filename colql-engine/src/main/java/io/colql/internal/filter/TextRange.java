package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The test of a {@link TextInterval}. In a run of values, the first few bytes after those that they
 * share settle nearly all. These, a value's <b>head</b>, are read as a number and compared by subtraction, since a
 * branch on the answer would be a guess.
 */
final class TextRange implements BytesPredicate {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    /** One byte less than a word, which leaves room for a difference's sign. */
    private static final int HEAD_BYTES = 7;

    private static final long BELOW_ALL = -1;
    private static final long ABOVE_ALL = 1L << (HEAD_BYTES * Byte.SIZE);

    final TextInterval interval;
    private final byte[] low;
    private final byte @Nullable [] high;

    TextRange(TextInterval interval) {
        this.interval = interval;
        this.low = interval.low();
        this.high = interval.high();
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return interval.isAtOrAboveLow(bytes, from, to) && !interval.isAtOrAboveHigh(bytes, from, to);
    }

    @Override
    public long testRun(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        if (interval.folded()) {
            return BytesPredicate.super.testRun(bytes, from, ends, first, count, shared);
        }
        long lowHead = headOf(low, bytes, from, shared);
        long highHead = high == null ? ABOVE_ALL : headOf(high, bytes, from, shared);
        long found = 0;
        long unsure = 0;
        for (int i = 0, at = from + shared; i < count; at = ends[first + i++] + shared) {
            long head = at + Long.BYTES <= bytes.length ? headAt(bytes, at, ends[first + i] - at) : lowHead;
            if (head == lowHead || head == highHead) {
                unsure |= 1L << i;
            }
            found = found >>> 1 | ((lowHead - head) & (head - highHead) & Long.MIN_VALUE);
        }
        found >>>= Long.SIZE - count;
        for (; unsure != 0; unsure &= unsure - 1) {
            int i = Long.numberOfTrailingZeros(unsure);
            found |= (test(bytes, i == 0 ? from : ends[first + i - 1], ends[first + i]) ? 1L : 0) << i;
        }
        return found;
    }

    /** Returns the next few bytes, of which those past a length count as zero. */
    private static long headAt(byte[] bytes, int at, int length) {
        long head = (long) WORDS.get(bytes, at) >>> Byte.SIZE;
        return length < HEAD_BYTES ? head & -1L << ((HEAD_BYTES - length) * Byte.SIZE) : head;
    }

    /** Places a bound among the heads of values that begin with some shared bytes. */
    private static long headOf(byte[] bound, byte[] bytes, int from, int shared) {
        int order = Arrays.compareUnsigned(bound, 0, Math.min(shared, bound.length), bytes, from, from + shared);
        if (order != 0) {
            return order < 0 ? BELOW_ALL : ABOVE_ALL;
        }
        long head = 0;
        for (int at = shared; at < shared + HEAD_BYTES; at++) {
            head = head << Byte.SIZE | (at < bound.length ? Byte.toUnsignedLong(bound[at]) : 0);
        }
        return head;
    }
}
