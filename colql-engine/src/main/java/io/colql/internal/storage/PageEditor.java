package io.colql.internal.storage;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the next state of one page: it copies arrays that readers can see, and repacks when a cell does not fit. */
final class PageEditor {
    /** A write that updates more of one page's cells than this is likely to update many. */
    private static final int MOST_AT_ONCE = 8;

    private final boolean growsByDoubling;

    /** A step is looked for once, as the page fills: updates that break one could otherwise repack it every time. */
    private final boolean wasFull;

    private long[] words;
    private int width;
    private long base;
    private long step;
    private long min;
    private long max;
    private long @Nullable [] nulls;
    private Overrides overrides;
    private int rows;
    private int overridden;
    private boolean wordsShared;
    private boolean nullsShared;
    private boolean edited;

    /**
     * Opens a page.
     *
     * @param page its latest state, which is ignored if it has no rows yet
     * @param published its state in the store that the edit began from
     * @param ownsWords whether this edit made its words, so that no reader can see them
     * @param first whether it is the column's first page, which stays small while the table is
     */
    PageEditor(Page page, Page published, boolean ownsWords, int rows, boolean first) {
        if (rows == 0) {
            page = new Page(new long[1], 1, 0, Long.MAX_VALUE, Long.MIN_VALUE, null);
        }
        this.words = page.underlyingWords();
        this.overrides = page.overrides();
        this.width = page.width();
        this.base = page.base();
        this.step = page.step();
        this.min = page.min();
        this.max = page.max();
        this.nulls = page.nulls();
        this.rows = rows;
        this.wordsShared = rows > 0 && (!ownsWords || page.sharesWords());
        this.nullsShared = published.nulls() == nulls;
        this.wasFull = rows == Layout.PAGE_ROWS;
        this.growsByDoubling = first;
    }

    void append(long cell) {
        makeRoom(rows);
        include(cell);
        Page.setLane(words, width, rows, cell - base);
        rows++;
    }

    /** Appends the first {@code count} cells, of which there is at least one, and all in one group. */
    void appendAll(long[] cells, int count) {
        makeRoom(rows);
        long lowest = cells[0];
        long highest = cells[0];
        for (int i = 1; i < count; i++) {
            lowest = Math.min(lowest, cells[i]);
            highest = Math.max(highest, cells[i]);
        }
        include(lowest);
        include(highest);
        if (count == Long.SIZE) {
            packGroup(cells, words, Page.wordOf(width, rows), width, base);
        } else {
            for (int i = 0; i < count; i++) {
                Page.setLane(words, width, rows + i, cells[i] - base);
            }
        }
        rows += count;
    }

    private static void packGroup(long[] cells, long[] words, int firstWord, int width, long base) {
        for (int word = 0; word < width; word++) {
            words[firstWord + word] = cells[word] - base;
        }
        for (int row = width; row < Long.SIZE; row++) {
            words[firstWord + (row & (width - 1))] |= (cells[row] - base) << (row & -width);
        }
    }

    void appendNull() {
        makeRoom(rows);
        Masks.set(ownNulls(), rows);
        rows++;
    }

    /** Sets a cell, and returns whether that changed it. */
    boolean update(int offset, long cell) {
        boolean wasNull = isNull(offset);
        if (!wasNull && cell(offset) == cell) {
            return false;
        }
        if (step == 1) {
            include(cell);
        } else {
            includeStepped(cell);
        }
        setLane(offset, step == 1 ? cell - base : (cell - base) / step);
        if (wasNull) {
            Masks.clear(ownNulls(), offset);
        }
        edited = true;
        return true;
    }

    /** Only a full page takes overrides, since appends go into the shared words. */
    private void setLane(int offset, long lane) {
        if (wordsShared && wasFull && overrides.size() < Overrides.MOST && ++overridden <= MOST_AT_ONCE) {
            overrides = overrides.with(offset, lane);
            return;
        }
        if (wordsShared) {
            words = overrides.appliedTo(words, width);
            overrides = Overrides.NONE;
            wordsShared = false;
        }
        Page.setLane(words, width, offset, lane);
    }

    boolean ownsWords() {
        return !wordsShared;
    }

    /** Sets a cell to null, and returns whether that changed it. */
    boolean updateToNull(int offset) {
        if (isNull(offset)) {
            return false;
        }
        Masks.set(ownNulls(), offset);
        edited = true;
        return true;
    }

    /** Returns whether a cell was added or changed. */
    boolean isEdited() {
        return edited;
    }

    Page toPage() {
        Page page = new Page(words, width, base, step, min, max, nulls, overrides);
        return rows == Layout.PAGE_ROWS ? (wasFull ? page : Steps.narrow(page)).sharingWords() : page;
    }

    long cell(int offset) {
        return base + overrides.lane(words, width, offset) * step;
    }

    boolean isNull(int offset) {
        return nulls != null && Masks.get(nulls, offset);
    }

    /** Even an append copies a shared mask, since kernels read all of it and not only their version's rows. */
    private long[] ownNulls() {
        if (nulls == null) {
            nulls = Masks.forPage();
        } else if (nullsShared) {
            nulls = nulls.clone();
        }
        nullsShared = false;
        return nulls;
    }

    private void makeRoom(int offset) {
        edited = true;
        if ((offset >>> 6) * width == words.length) {
            int full = Layout.MASK_WORDS * width;
            words = Arrays.copyOf(words, growsByDoubling ? Math.min(2 * words.length, full) : full);
            wordsShared = false;
        }
    }

    private void include(long cell) {
        if (cell < min || cell > max) {
            min = Math.min(min, cell);
            max = Math.max(max, cell);
            if (cell < base || cell > base + Page.laneMask(width)) {
                repack(cell < base);
            }
        }
    }

    private void includeStepped(long cell) {
        min = Math.min(min, cell);
        max = Math.max(max, cell);
        long distance = cell - base;
        if (cell < base || distance < 0 || distance % step != 0 || distance / step > Page.laneMask(width)) {
            repack(cell < base);
        }
    }

    private void repack(boolean falling) {
        int newWidth = Page.widthFor(min, max);
        long newBase = baseFor(newWidth, falling);
        long[] packed = new long[words.length / width * newWidth];
        for (int offset = 0; offset < rows; offset++) {
            if (!isNull(offset)) {
                Page.setLane(packed, newWidth, offset, cell(offset) - newBase);
            }
        }
        words = packed;
        width = newWidth;
        base = newBase;
        step = 1;
        overrides = Overrides.NONE;
        wordsShared = false;
    }

    /** Leaves most of the spare range on the side where values are heading, and keeps every lane within a long. */
    private long baseFor(int newWidth, boolean falling) {
        if (newWidth == Long.SIZE) {
            return Long.MIN_VALUE;
        }
        long laneMask = Page.laneMask(newWidth);
        if (min >= 0 && max <= laneMask) {
            // Most pages of a column then have the same base.
            return 0;
        }
        long spare = laneMask - (max - min);
        long below = falling ? spare - spare / 8 : spare / 8;
        return Math.min(Math.max(min, Long.MIN_VALUE + below) - below, Long.MAX_VALUE - laneMask);
    }
}
