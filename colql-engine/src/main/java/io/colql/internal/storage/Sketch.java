package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;

/**
 * The leading 15 bits of each cell of a 64-bit page, in lanes of 16. A range scan is bound by memory, and these settle
 * nearly every row in a quarter of the reading; only the rows whose code is that of a bound need their whole cell.
 *
 * <p>A group's lanes are dealt out to 16 words as in a page, but those are kept apart: first comes word 0 of every group,
 * then word 8 of every group, then words 1, 9, 2 and so on. Merging a group's answers then reads at fixed distances,
 * which the JIT compiler can vectorize.
 *
 * @param codes each cell's distance from {@code origin}, shifted right
 */
public record Sketch(long[] codes, long origin, int shift) {
    private static final int WIDTH = 16;

    /** A lane's top bit stays clear, so that a sum can carry into it. */
    private static final int CODE_BITS = WIDTH - 1;

    private static final int OBJECT_BYTES = 32;

    public static final int WORDS = Layout.MASK_WORDS * WIDTH;

    /**
     * Sketches a page with room for all rows, whose lanes are its cells in row order. The codes of cells outside its
     * bounds hold anything.
     */
    static Sketch of(Page page) {
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(page.max() - page.min()) - CODE_BITS);
        long[] lanes = page.words();
        long offset = page.base() - page.min();
        long[] codes = new long[WORDS];
        for (int group = 0; group < Layout.MASK_WORDS; group++) {
            for (int word = 0; word < WIDTH; word++) {
                long packed = 0;
                for (int lane = 0; lane < Long.SIZE; lane += WIDTH) {
                    long distance = lanes[group * Long.SIZE + lane + word] + offset;
                    packed |= (distance >>> shift & Page.laneMask(CODE_BITS)) << lane;
                }
                codes[(word % 8 * 2 + word / 8) * Layout.MASK_WORDS + group] = packed;
            }
        }
        return new Sketch(codes, page.min(), shift);
    }

    /** Returns the code of a cell within the page's bounds. */
    public long codeOf(long cell) {
        return (cell - origin) >>> shift;
    }

    long bytes() {
        return OBJECT_BYTES + HeapSize.of(codes);
    }
}
