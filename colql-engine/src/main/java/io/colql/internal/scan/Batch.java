package io.colql.internal.scan;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Prefetch;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some selected rows, in order: a mask over one page, or a stretch of a list. A cursor refills one batch. */
public final class Batch {
    private static final int LISTED = -1;

    private static final int SPARSEST_DENSE = 7;

    private final long[] mask = Masks.forPage();
    private int page = LISTED;
    private int size;
    private int[] rows = IntArrays.EMPTY_ARRAY;
    private boolean rowsKnown = true;
    private long[] cells = LongArrays.EMPTY_ARRAY;
    private boolean[] nulls = new boolean[0];

    /** The pages that were computed for the mask. */
    private @Nullable Map<CellSource, Page> computed;

    /** Returns the mask to fill before {@link #selectPage}. */
    long[] mask() {
        return mask;
    }

    /** Selects the rows of a page that the mask has, and returns whether there are any. */
    boolean selectPage(int index) {
        page = index;
        computed = null;
        size = Masks.count(mask);
        rowsKnown = false;
        return size > 0;
    }

    public void selectRows(int[] ids, int from, int to) {
        page = LISTED;
        size = to - from;
        rows = IntArrays.grow(rows, size, 0);
        System.arraycopy(ids, from, rows, 0, size);
        rowsKnown = true;
    }

    public void selectRow(int row) {
        page = LISTED;
        size = 1;
        rows = IntArrays.grow(rows, size, 0);
        rows[0] = row;
        rowsKnown = true;
    }

    /** Keeps {@code count} rows after the first {@code skip}. */
    void slice(int skip, int count) {
        if (count < size) {
            selectRows(rows(), skip, skip + count);
        }
    }

    public int size() {
        return size;
    }

    /** Returns a source's page, unless the batch is a list. */
    public @Nullable Page page(CellSource source) {
        return page == LISTED ? null : pageOf(source);
    }

    private Page pageOf(CellSource source) {
        if (source instanceof ColumnData column) {
            return column.page(page);
        }
        if (computed == null) {
            computed = new HashMap<>();
        }
        return computed.computeIfAbsent(source, cells -> cells.page(page, mask));
    }

    /** Returns a source's page if the batch is every row of it and none is null, for loops that read it in place. */
    public @Nullable Page wholePage(CellSource source) {
        return size == Layout.PAGE_ROWS ? densePage(source) : null;
    }

    /** Returns it if none is null, and the batch has so many of its rows that grouping all is faster than picking. */
    public @Nullable Page densePage(CellSource source) {
        Page data = size >= Layout.PAGE_ROWS / SPARSEST_DENSE ? page(source) : null;
        return data != null && data.nulls() == null && data.capacity() == Layout.PAGE_ROWS ? data : null;
    }

    /** Notes that a source's page is about to be read whole, as the next few then most likely will be. */
    public void readAhead(CellSource source) {
        if (Prefetch.startsAt(page)) {
            source.prefetch(page);
        }
    }

    /** Returns the id of one of the rows. */
    public int row(int position) {
        return page != LISTED && size == Layout.PAGE_ROWS ? Layout.firstRowOf(page) + position : rows()[position];
    }

    /** Returns the row ids, in the first {@link #size()} elements. */
    public int[] rows() {
        if (!rowsKnown) {
            rows = IntArrays.grow(rows, size, 0);
            Masks.positions(mask, Layout.firstRowOf(page), rows, 0);
            rowsKnown = true;
        }
        return rows;
    }

    /** Returns the rows' cells, in a buffer that the caller may change and the next call reuses. */
    public long[] cells(CellSource source) {
        cells = LongArrays.grow(cells, size, 0);
        if (page == LISTED) {
            source.readCells(rows, size, cells);
        } else {
            pageOf(source).read(mask, cells);
        }
        return cells;
    }

    /** Reads the cells that are not null into the {@link #buffer()}, and returns their number. */
    public int readNonNull(CellSource source) {
        cells = LongArrays.grow(cells, size, 0);
        if (page == LISTED) {
            source.readCells(rows, size, cells);
            int count = 0;
            for (int i = 0; i < size; i++) {
                cells[count] = cells[i];
                count += source.isNull(rows[i]) ? 0 : 1;
            }
            return count;
        }
        Page data = pageOf(source);
        return data.read(nonNullRows(data), cells);
    }

    /** Returns the cells of all rows of a page, selected or not, in the buffer that {@link #cells} uses. */
    public long[] allCells(Page data) {
        cells = LongArrays.grow(cells, data.capacity(), 0);
        data.readAll(cells);
        return cells;
    }

    /** Returns the batch's mask without the rows that are null in its page of a source. It must not be changed. */
    public long[] nonNullRows(Page data) {
        if (data.nulls() == null) {
            return mask;
        }
        long[] nonNull = mask.clone();
        Masks.andNot(nonNull, data.nulls());
        return nonNull;
    }

    public long[] buffer() {
        return cells;
    }

    /** Returns which rows are null, in a buffer that the next call reuses; or null if it is known that none is. */
    public boolean @Nullable [] nulls(CellSource source) {
        long[] marks = page == LISTED ? null : pageOf(source).nulls();
        if (page != LISTED && marks == null) {
            return null;
        }
        nulls = nulls.length < size ? new boolean[Math.max(size, 2 * nulls.length)] : nulls;
        Arrays.fill(nulls, 0, size, false);
        return (marks == null ? markListedNulls(source) : markMaskedNulls(marks)) ? nulls : null;
    }

    private boolean markListedNulls(CellSource source) {
        boolean any = false;
        for (int i = 0; i < size; i++) {
            nulls[i] = source.isNull(rows[i]);
            any |= nulls[i];
        }
        return any;
    }

    /** Visits only the nulls, which are usually few, and places each by counting the selected rows before it. */
    private boolean markMaskedNulls(long[] marks) {
        boolean any = false;
        for (int group = 0, before = 0; group < mask.length; before += Long.bitCount(mask[group++])) {
            for (long rest = mask[group] & marks[group]; rest != 0; rest &= rest - 1) {
                nulls[before + Long.bitCount(mask[group] & (Long.lowestOneBit(rest) - 1))] = true;
                any = true;
            }
        }
        return any;
    }
}
