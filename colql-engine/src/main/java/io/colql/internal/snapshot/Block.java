package io.colql.internal.snapshot;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Steps;
import java.util.Arrays;

/** Collects one column's cells and writes them as a block, in the layout that {@link FormatReader} describes. */
final class Block {
    /** Fixed by the format, whatever the size of a page in memory. */
    static final int ROWS = 4096;

    static final int GROUPS = ROWS / Long.SIZE;

    static final int HAS_NULLS = 1;
    static final int HAS_STEP = 2;

    private final long[] cells = new long[ROWS];
    private final long[] nulls = new long[GROUPS];
    private final long[] words = new long[ROWS];
    private int rows;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    static int widthFor(long min, long max, long step) {
        return Page.widthFor(0, step == 1 ? max - min : (max - min) / step);
    }

    /** Returns the cell that a lane of 0 stands for: the minimum, lowered without a step until every lane fits a long. */
    static long baseFor(long min, int width, long step) {
        if (step != 1) {
            return min;
        }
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
    void drainTo(Packets.Output out) {
        int groups = Layout.unitsFor(rows, Long.SIZE);
        boolean hasNulls = !Masks.isEmpty(nulls);
        long step = rows == ROWS ? Steps.find(new Page(cells, Long.SIZE, 0, min, max, nulls), rows) : 1;
        out.writeByte((hasNulls ? HAS_NULLS : 0) | (step == 1 ? 0 : HAS_STEP));
        if (hasNulls) {
            out.writeLongs(nulls, groups);
        }
        if (min <= max) {
            int width = widthFor(min, max, step);
            pack(width, step, groups);
            out.writeLong(min);
            out.writeLong(max);
            if (step != 1) {
                out.writeLong(step);
            }
            out.writeLongs(words, groups * width);
        }
        Arrays.fill(nulls, 0);
        rows = 0;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
    }

    private void pack(int width, long step, int groups) {
        long base = baseFor(min, width, step);
        Arrays.fill(words, 0, groups * width, 0);
        for (int row = 0; row < rows; row++) {
            if (!Masks.get(nulls, row)) {
                long lane = step == 1 ? cells[row] - base : (cells[row] - base) / step;
                words[(row >>> 6) * width + (row & (width - 1))] |= lane << (row & -width);
            }
        }
    }
}
