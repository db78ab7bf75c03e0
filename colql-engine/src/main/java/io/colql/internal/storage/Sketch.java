package io.colql.internal.storage;

/**
 * The leading 15 bits of each cell of a 64-bit page, in lanes of 16. A range scan is bound by memory, and these settle nearly every row
 * in a quarter of the reading; only the rows whose code is that of a bound need their whole cell.
 *
 * @param codes each cell's distance from {@code origin}, shifted right
 */
public record Sketch(Page codes, long origin, int shift) {
    private static final int WIDTH = 16;

    /** A lane's top bit stays clear, so that a sum can carry into it. */
    private static final int CODE_BITS = WIDTH - 1;

    /** How many times as many words the page has as its sketch. */
    public static final int SAVING = Long.SIZE / WIDTH;

    /** Sketches a page whose lanes are its cells in row order. The codes of cells outside its bounds hold anything. */
    static Sketch of(Page page) {
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(page.max() - page.min()) - CODE_BITS);
        long[] lanes = page.words();
        long offset = page.base() - page.min();
        long[] words = new long[lanes.length / SAVING];
        for (int word = 0; word < words.length; word++) {
            int firstRow = word / WIDTH * Long.SIZE + word % WIDTH;
            for (int lane = 0; lane < Long.SIZE; lane += WIDTH) {
                words[word] |= ((lanes[firstRow + lane] + offset) >>> shift & Page.laneMask(CODE_BITS)) << lane;
            }
        }
        return new Sketch(new Page(words, WIDTH, 0, 0, (page.max() - page.min()) >>> shift, null), page.min(), shift);
    }

    /** Returns the code of a cell within the page's bounds. */
    public long codeOf(long cell) {
        return (cell - origin) >>> shift;
    }
}
