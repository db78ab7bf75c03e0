package io.colql.internal.sort;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.ValuePool;
import org.jspecify.annotations.Nullable;

/**
 * An order of a source's keys. For a radix sort it also spells each as a string of 64-bit <b>digits</b>, which compare
 * as the keys do. A digit of text is its next seven bytes, and then how many are left, counted up to eight.
 */
public enum Collation {
    /** By the keys themselves: the order of values that are not interned, and for those that are, of their arrival. */
    KEYS(null),
    /** By the bytes of interned values, which for text is by code point. */
    BYTES(Collation::digitOf);

    private static final int DIGIT_BYTES = 7;

    @SuppressWarnings("ImmutableEnumChecker") // A pure function.
    private final ValuePool.@Nullable BytesFunction digits;

    Collation(ValuePool.@Nullable BytesFunction digits) {
        this.digits = digits;
    }

    /** Returns the collation that orders cells as their values are. */
    public static Collation natural(Encoding encoding) {
        return encoding == Encoding.INTERNED ? BYTES : KEYS;
    }

    public int compare(CellSource source, long left, long right) {
        return this == KEYS ? Long.compare(left, right) : source.compare(left, right);
    }

    public long digit(CellSource source, long key, int depth) {
        return digits == null ? key : source.pool().apply((int) key, digits, depth);
    }

    /** Returns whether keys that agree up to this digit may differ in the next. */
    public boolean continues(long digit) {
        return this != KEYS && (digit & 0xFF) > DIGIT_BYTES;
    }

    /** Returns a digit of some bytes. */
    public static long digitOf(byte[] bytes, int from, int to, int depth) {
        int start = from + depth * DIGIT_BYTES;
        long digit = 0;
        for (int at = start; at < start + DIGIT_BYTES; at++) {
            digit = digit << Byte.SIZE | (at < to ? bytes[at] & 0xFF : 0);
        }
        return (digit << Byte.SIZE | Math.min(to - start, DIGIT_BYTES + 1)) + Long.MIN_VALUE;
    }
}
