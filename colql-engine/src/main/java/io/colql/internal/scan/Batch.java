package io.colql.internal.scan;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** The frame that a cursor refills, with the reads for kernels that work on a stored column's page where it lies. */
public final class Batch extends Frame {
    private static final int SPARSEST_DENSE = 7;

    private long[] cells = LongArrays.EMPTY_ARRAY;
    private int[] nulls = IntArrays.EMPTY_ARRAY;

    /** Keeps {@code count} rows after the first {@code skip}. */
    void slice(int skip, int count) {
        if (count < size()) {
            selectRows(rows(), skip, skip + count);
        }
    }

    /** Returns a source's page, if it is stored and the batch is not a list. */
    public @Nullable Page page(CellSource source) {
        return pageIndex() != LISTED && source instanceof ColumnData column ? column.page(pageIndex()) : null;
    }

    /** Returns it if the batch has so many of its rows that grouping all is faster than picking. */
    public @Nullable Page densePage(CellSource source) {
        Page data = size() >= Layout.PAGE_ROWS / SPARSEST_DENSE ? page(source) : null;
        return data != null && data.capacity() == Layout.PAGE_ROWS ? data : null;
    }

    /** Returns it if the batch has all its rows. */
    public @Nullable Page wholePage(CellSource source) {
        return isWholePage() ? page(source) : null;
    }

    /** Lists the offsets of a page's nulls for {@link #nullAt}, and returns their number. */
    public int listNulls(Page data) {
        if (data.nulls() == null) {
            return 0;
        }
        nulls = IntArrays.ensureCapacity(nulls, Layout.PAGE_ROWS);
        return Masks.positions(data.nulls(), 0, nulls, 0);
    }

    public int nullAt(int index) {
        return nulls[index];
    }

    /** Reads the cells that are not null into the {@link #buffer}, and returns their number. */
    public int readNonNull(CellSource source) {
        cells = LongArrays.grow(cells, size(), 0);
        Page data = page(source);
        return data == null ? read(source).readValues(cells) : data.read(nonNullRows(data), cells);
    }

    /** Returns the cells of all rows of a page, selected or not, in the {@link #buffer}. */
    public long[] allCells(Page data) {
        cells = LongArrays.grow(cells, data.capacity(), 0);
        data.readAll(cells);
        return cells;
    }

    /** Returns the batch's mask without the rows that are null in its page of a source. It must not be changed. */
    public long[] nonNullRows(Page data) {
        if (data.nulls() == null) {
            return mask();
        }
        long[] nonNull = mask().clone();
        Masks.andNot(nonNull, data.nulls());
        return nonNull;
    }

    /** Returns an array for at least so many cells, which the reads above use too. */
    public long[] buffer(int size) {
        cells = LongArrays.grow(cells, size, 0);
        return cells;
    }
}
