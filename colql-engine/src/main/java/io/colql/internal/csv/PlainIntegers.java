package io.colql.internal.csv;

/**
 * Reads the commonest kind of cell quickly: up to 18 characters that are all digits, after a minus at most, and with no
 * zero in front. {@link NumberScanner} reads every other number.
 */
final class PlainIntegers {
    /** The result for any other cell. */
    static final long NONE = Long.MIN_VALUE;

    /** The characters that {@link #parseShort} looks at. */
    static final int SHORT = 4;

    private static final int MAX_CHARS = 18;
    private static final long EACH_CHAR = 0x0001_0001_0001_0001L;
    private static final long PLACE_VALUES = 1 | 10L << 16 | 100L << 32 | 1000L << 48;

    private PlainIntegers() {}

    static long parse(char[] chars, int from, int length) {
        int sign = length > 0 && chars[from] == '-' ? 1 : 0;
        if (length == sign || length > MAX_CHARS || (chars[from + sign] == '0' && length > 1)) {
            return NONE;
        }
        long value = 0;
        for (int i = from + sign; i < from + length; i++) {
            if (!NumberScanner.isDigit(chars[i])) {
                return NONE;
            }
            value = 10 * value + (chars[i] - '0');
        }
        return sign == 0 ? value : -value;
    }

    /**
     * Does the same for a cell of up to {@link #SHORT} characters, where the array has that many. It works on all four
     * at once, since a loop would mispredict at each cell's end.
     */
    static long parseShort(char[] chars, int from, int length) {
        long packed = chars[from]
                | (long) chars[from + 1] << 16
                | (long) chars[from + 2] << 32
                | (long) chars[from + 3] << 48;
        int sign = ((chars[from] ^ '-') - 1) >>> 31;
        long unsigned = (packed >>> (16 * sign)) ^ ('0' * EACH_CHAR);
        long digits = unsigned << (64 - 16 * (length - sign));
        boolean strays = ((digits | (digits + 6 * EACH_CHAR)) & ~(0xF * EACH_CHAR)) != 0;
        if (length <= sign || strays || ((char) unsigned == 0 && length > 1)) {
            return NONE;
        }
        long value = (digits * PLACE_VALUES) >>> 48;
        return (value ^ -sign) + sign;
    }
}
