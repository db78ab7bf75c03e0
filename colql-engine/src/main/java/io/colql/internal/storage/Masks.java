package io.colql.internal.storage;

import java.util.Arrays;

/** Bit sets as bare words, lowest bit first. */
public final class Masks {
    private Masks() {}

    public static long[] forPage() {
        return new long[Layout.MASK_WORDS];
    }

    public static long[] withCapacity(int bits) {
        return new long[Layout.unitsFor(bits, Long.SIZE)];
    }

    public static boolean get(long[] mask, int bit) {
        return (mask[bit >>> 6] >>> bit & 1) != 0;
    }

    public static void set(long[] mask, int bit) {
        mask[bit >>> 6] |= 1L << bit;
    }

    public static void clear(long[] mask, int bit) {
        mask[bit >>> 6] &= ~(1L << bit);
    }

    /** Sets exactly the first {@code count} bits. */
    public static void setFirst(long[] mask, int count) {
        int whole = count >>> 6;
        Arrays.fill(mask, 0, whole, -1L);
        if (whole < mask.length) {
            Arrays.fill(mask, whole, mask.length, 0);
            mask[whole] = (1L << count) - 1;
        }
    }

    public static void and(long[] mask, long[] other) {
        for (int i = 0; i < mask.length; i++) {
            mask[i] &= other[i];
        }
    }

    public static void andNot(long[] mask, long[] other) {
        for (int i = 0; i < mask.length; i++) {
            mask[i] &= ~other[i];
        }
    }

    public static void or(long[] mask, long[] other) {
        for (int i = 0; i < mask.length; i++) {
            mask[i] |= other[i];
        }
    }

    public static boolean isEmpty(long[] mask) {
        for (long word : mask) {
            if (word != 0) {
                return false;
            }
        }
        return true;
    }

    public static int count(long[] mask) {
        int count = 0;
        for (long word : mask) {
            count += Long.bitCount(word);
        }
        return count;
    }

    /** Returns the same, or any number from {@code enough} on if there are so many, which is quicker to tell. */
    public static int count(long[] mask, int enough) {
        int count = 0;
        for (int i = 0; i < mask.length && count < enough; i++) {
            count += Long.bitCount(mask[i]);
        }
        return count;
    }

    /** Writes {@code first} plus the position of each set bit to {@code out} from {@code at}, and returns the end. */
    public static int positions(long[] mask, int first, int[] out, int at) {
        for (int i = 0; i < mask.length; i++) {
            int base = first + i * Long.SIZE;
            for (long word = mask[i]; word != 0; word &= word - 1) {
                out[at++] = base + Long.numberOfTrailingZeros(word);
            }
        }
        return at;
    }
}
