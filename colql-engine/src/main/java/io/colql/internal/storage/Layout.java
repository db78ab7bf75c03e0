package io.colql.internal.storage;

import io.colql.internal.util.Tuning;

/** The sizes of pages and of the units built from them. */
public final class Layout {

    /** The rows of a page that is not tiny. */
    public static final int FULL_PAGE_ROWS = 4096;

    public static final int PAGE_SHIFT = Tuning.PAGE_SHIFT;
    public static final int PAGE_ROWS = 1 << PAGE_SHIFT;
    /** The words of a mask that has a bit for each row of a page. */
    public static final int MASK_WORDS = PAGE_ROWS / Long.SIZE;
    /** The pages of a segment, which is the unit of a parallel scan. */
    public static final int SEGMENT_PAGES = Tuning.SEGMENT_PAGES;

    private Layout() {}

    public static int pageOf(int row) {
        return row >>> PAGE_SHIFT;
    }

    public static int offsetOf(int row) {
        return row & (PAGE_ROWS - 1);
    }

    public static int firstRowOf(int page) {
        return page << PAGE_SHIFT;
    }

    /** Returns how many units of a size it takes to hold a count. */
    public static int unitsFor(long count, int unit) {
        return (int) ((count + unit - 1) / unit);
    }
}
