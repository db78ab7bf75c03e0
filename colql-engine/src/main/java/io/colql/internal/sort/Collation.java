package io.colql.internal.sort;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.CaseFolding;
import org.jspecify.annotations.Nullable;

/**
 * An order of a source's keys. For a radix sort it also spells each as a string of 64-bit <b>digits</b>, which compare
 * as the keys do. A digit of text is its next seven bytes, and then how many are left, counted up to eight.
 */
public enum Collation {
    /** By the keys themselves: the order of values that are not interned, and for those that are, of their arrival. */
    KEYS(null),
    /** By the bytes of interned values, which for text is by code point. */
    BYTES(Collation::digitOf),
    /** By the code points of text, ignoring case. */
    FOLDED(Collation::foldedDigitOf);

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
        return switch (this) {
            case KEYS -> Long.compare(left, right);
            case BYTES -> source.compare(left, right);
            case FOLDED -> source.pool().compare((int) left, (int) right, CaseFolding::compare);
        };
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
        for (int at = start; at < Math.min(to, start + DIGIT_BYTES); at++) {
            digit = digit << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return toDigit(digit, to - start);
    }

    private static long foldedDigitOf(byte[] bytes, int from, int to, int depth) {
        long digit = 0;
        int taken = -depth * DIGIT_BYTES;
        for (int at = from; at < to && taken <= DIGIT_BYTES; at += CaseFolding.lengthOf(bytes[at])) {
            int point = CaseFolding.foldedAt(bytes, at);
            for (int i = 0, length = CaseFolding.encodedLength(point); i < length; i++, taken++) {
                if (taken >= 0 && taken < DIGIT_BYTES) {
                    digit = digit << Byte.SIZE | CaseFolding.encodedByte(point, length, i);
                }
            }
        }
        return toDigit(digit, taken);
    }

    /** Takes the first of so many bytes that are left, as a number. */
    private static long toDigit(long bytes, int left) {
        long padded = bytes << (Byte.SIZE * Math.max(0, DIGIT_BYTES - left));
        return (padded << Byte.SIZE | Math.min(left, DIGIT_BYTES + 1)) + Long.MIN_VALUE;
    }
}
