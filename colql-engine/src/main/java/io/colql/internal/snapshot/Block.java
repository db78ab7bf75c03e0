package io.colql.internal.snapshot;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import java.util.Arrays;

/** Collects one column's cells and writes them as a block, in the layout that {@link FormatReader} describes. */
final class Block {
    /** Fixed by the format, whatever the size of a page in memory. */
    static final int ROWS = 4096;

    static final int GROUPS = ROWS / Long.SIZE;

    private final long[] cells = new long[ROWS];
    private final long[] nulls = new long[GROUPS];
    private final long[] words = new long[ROWS];
    private int rows;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    /** Returns the cell that a lane of 0 stands for: the minimum, lowered until the largest lane fits a long. */
    static long baseFor(long min, int width) {
        return width == Long.SIZE ? Long.MIN_VALUE : Math.min(min, Long.MAX_VALUE - Page.laneMask(width));
    }

    int rows() {
        return rows;
    }

    void add(long cell) {
        min = Math.min(min, cell);
        max = Math.max(max, cell);
        cells[rows++] = cell;
    }

    void addNull() {
        Masks.set(nulls, rows++);
    }

    /** Writes the cells that were added, and forgets them. */
    void drainTo(Frames.Output out) {
        int groups = Layout.unitsFor(rows, Long.SIZE);
        boolean hasNulls = !Masks.isEmpty(nulls);
        out.writeByte(hasNulls ? 1 : 0);
        if (hasNulls) {
            out.writeLongs(nulls, groups);
        }
        if (min <= max) {
            int width = Page.widthFor(min, max);
            pack(width, groups);
            out.writeLong(min);
            out.writeLong(max);
            out.writeLongs(words, groups * width);
        }
        Arrays.fill(nulls, 0);
        rows = 0;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
    }

    private void pack(int width, int groups) {
        long base = baseFor(min, width);
        Arrays.fill(words, 0, groups * width, 0);
        for (int row = 0; row < rows; row++) {
            if (!Masks.get(nulls, row)) {
                words[(row >>> 6) * width + (row & (width - 1))] |= (cells[row] - base) << (row & -width);
            }
        }
    }
}
