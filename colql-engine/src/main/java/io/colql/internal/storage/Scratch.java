package io.colql.internal.storage;

/**
 * A page's worth of working space for each thread, so that a kernel allocates nothing. A kernel may use it only between
 * calls to other kernels. The arrays are JDK types, so a pooled thread pins no class loader through them.
 */
public final class Scratch {
    /** Room past a page's rows, for {@link #offsetsOf} to overshoot into. */
    private static final int SLACK = Long.SIZE;

    private static final ThreadLocal<long[]> WORDS = ThreadLocal.withInitial(() -> new long[Layout.FULL_PAGE_ROWS]);
    private static final ThreadLocal<int[]> OFFSETS = ThreadLocal.withInitial(() -> new int[Layout.PAGE_ROWS + SLACK]);

    /** The length of each of the {@link #bytes()}. */
    public static final int BYTES = Layout.PAGE_ROWS;

    private static final ThreadLocal<byte[][]> TEXT = ThreadLocal.withInitial(() -> new byte[3][BYTES]);

    private Scratch() {}

    /** Returns three arrays for a search of text. */
    public static byte[][] bytes() {
        return TEXT.get();
    }

    public static long[] words() {
        return WORDS.get();
    }

    public static int[] offsets() {
        return OFFSETS.get();
    }

    /** Returns the offsets of a page mask's set bits, in as many elements as it has bits. */
    public static int[] offsetsOf(long[] mask) {
        int[] offsets = OFFSETS.get();
        int count = 0;
        for (int group = 0; group < mask.length; group++) {
            long rows = mask[group];
            int at = count;
            count += Long.bitCount(rows);
            // Eight at a time, needed or not: a loop that ended with the bits would be mispredicted for most words.
            for (; rows != 0; at += 8) {
                for (int i = 0; i < 8; i++) {
                    offsets[at + i] = group * Long.SIZE + Long.numberOfTrailingZeros(rows);
                    rows &= rows - 1;
                }
            }
        }
        return offsets;
    }
}
