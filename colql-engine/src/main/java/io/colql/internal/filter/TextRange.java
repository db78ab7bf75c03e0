package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Heads;
import org.jspecify.annotations.Nullable;

/**
 * The test of a {@link TextInterval}. Among adjacent values, their {@link Heads} settle nearly all. These are compared by
 * subtraction, since a branch on the answer would be a guess.
 */
final class TextRange implements BytesPredicate {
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
    public boolean mayMatch(byte[] bytes, int shared, long leastHead, long greatestHead) {
        return interval.folded()
                || (Heads.ofBound(low, bytes, 0, shared) <= greatestHead
                        && (high == null || Heads.ofBound(high, bytes, 0, shared) >= leastHead));
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        if (interval.folded()) {
            return BytesPredicate.super.testAdjacent(bytes, from, ends, first, count, shared);
        }
        long lowHead = Heads.ofBound(low, bytes, from, shared);
        long highHead = high == null ? Heads.ABOVE_ALL : Heads.ofBound(high, bytes, from, shared);
        long found = 0;
        long unsure = 0;
        for (int i = 0, at = from + shared; i < count; at = ends[first + i++] + shared) {
            long head = at + Long.BYTES <= bytes.length ? Heads.of(bytes, at, ends[first + i]) : lowHead;
            if (head == lowHead || head == highHead) {
                unsure |= 1L << i;
            }
            found = found >>> 1 | ((lowHead - head) & (head - highHead) & Long.MIN_VALUE);
        }
        return (found >>> (Long.SIZE - count)) | testAmong(unsure, bytes, from, ends, first);
    }
}
