package io.colql.internal.filter;

import io.colql.internal.util.CaseFolding;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings from one up to, but without, another: the test of a text's range, prefix or equality.
 *
 * @param high null if there is no end
 * @param folded whether a text's case is folded before it is compared
 */
public record TextInterval(byte[] low, byte @Nullable [] high, boolean folded) {
    public static TextInterval of(byte[] value, boolean folded) {
        return new TextInterval(value, next(value), folded);
    }

    static TextInterval startingWith(byte[] prefix, boolean folded) {
        // No UTF-8 has this byte, so whatever starts with the prefix is below it.
        byte[] end = next(prefix);
        end[prefix.length] = (byte) 0xFF;
        return new TextInterval(prefix, end, folded);
    }

    /** Returns the least string above another, which is that one and a zero byte. */
    static byte[] next(byte[] value) {
        return Arrays.copyOf(value, value.length + 1);
    }

    public boolean isEmpty() {
        return high != null && Arrays.compareUnsigned(low, high) >= 0;
    }

    public boolean isOneValue() {
        return Arrays.equals(high, next(low));
    }

    public boolean isAtOrAboveLow(byte[] bytes, int from, int to) {
        return compare(bytes, from, to, low) >= 0;
    }

    public boolean isAtOrAboveHigh(byte[] bytes, int from, int to) {
        return high != null && compare(bytes, from, to, high) >= 0;
    }

    private int compare(byte[] bytes, int from, int to, byte[] bound) {
        return folded
                ? CaseFolding.compare(bytes, from, to, bound)
                : Arrays.compareUnsigned(bytes, from, to, bound, 0, bound.length);
    }

    /** Returns what both have, which may be nothing. */
    TextInterval intersection(TextInterval other) {
        byte[] higherLow = Arrays.compareUnsigned(low, other.low) < 0 ? other.low : low;
        boolean endsFirst = other.high == null || (high != null && Arrays.compareUnsigned(high, other.high) < 0);
        return new TextInterval(higherLow, endsFirst ? high : other.high, folded);
    }
}
