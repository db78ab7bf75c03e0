package io.colql.internal.sort;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.CaseFolding;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * An order of a source's keys. For a radix sort it also spells each as a string of 64-bit <b>digits</b>, which compare
 * as the keys do. A digit of text is its next seven bytes, and then how many are left, counted up to eight.
 */
public sealed class Collation permits Alphabetical {
    /** By the keys themselves: the order of values that are not interned, and for those that are, of their arrival. */
    public static final Collation KEYS = new Collation(null);

    /** By the bytes of interned values, which for text is by code point. */
    public static final Collation BYTES = new Collation(Collation::digitOf);

    /** By the code points of text, ignoring case. */
    public static final Collation FOLDED = new Collation(Collation::foldedDigitOf);

    private static final int DIGIT_BYTES = 7;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final ValuePool.@Nullable BytesFunction digits;

    Collation(ValuePool.@Nullable BytesFunction digits) {
        this.digits = digits;
    }

    /** Returns the collation that orders cells as their values are. */
    public static Collation natural(Encoding encoding) {
        return encoding == Encoding.INTERNED ? BYTES : KEYS;
    }

    public int compare(CellSource source, long left, long right) {
        if (digits == null) {
            return Long.compare(left, right);
        }
        return this == FOLDED
                ? source.pool().compare((int) left, (int) right, CaseFolding::compare)
                : source.compare(left, right);
    }

    public long digit(CellSource source, long key, int depth) {
        return digits == null ? key : source.pool().apply((int) key, digits, depth);
    }

    /** Turns some keys into their digits. */
    public void toDigits(CellSource source, long[] keys, int from, int to, int depth) {
        for (int i = from; digits != null && i < to; i++) {
            keys[i] = digit(source, keys[i], depth);
        }
    }

    /** Returns whether different values can tie. */
    public final boolean hasTies() {
        return this != KEYS && this != BYTES;
    }

    /** Returns whether keys that agree up to this digit may differ in the next. */
    public boolean continues(long digit) {
        return this != KEYS && (digit & 0xFF) > DIGIT_BYTES;
    }

    /** Returns a digit of some bytes. */
    public static long digitOf(byte[] bytes, int from, int to, int depth) {
        int start = from + depth * DIGIT_BYTES;
        if (to - start > DIGIT_BYTES) {
            return toDigit((long) WORDS.get(bytes, start) >>> Byte.SIZE, to - start);
        }
        long digit = 0;
        for (int at = start; at < Math.min(to, start + DIGIT_BYTES); at++) {
            digit = digit << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return toDigit(digit, to - start);
    }

    private static long foldedDigitOf(byte[] bytes, int from, int to, int depth) {
        int start = from + depth * DIGIT_BYTES;
        if (to - start > DIGIT_BYTES && CaseFolding.isAscii(bytes, from, start + Long.BYTES)) {
            long word = (long) WORDS.get(bytes, start);
            // Each sum carries into a byte's top bit if that byte has reached 'A', or passed 'Z'.
            long capitals = (word + (0x80 - 'A') * ONES) & ~(word + (0x7F - 'Z') * ONES) & TOPS;
            return toDigit((word | capitals >>> 2) >>> Byte.SIZE, to - start);
        }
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

    /** Makes a digit of up to seven bytes, given as a number, and of how many there are from their start to the end. */
    private static long toDigit(long bytes, int left) {
        long padded = bytes << (Byte.SIZE * Math.max(0, DIGIT_BYTES - left));
        return (padded << Byte.SIZE | Math.min(left, DIGIT_BYTES + 1)) + Long.MIN_VALUE;
    }
}
