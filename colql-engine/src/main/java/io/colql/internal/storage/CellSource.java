package io.colql.internal.storage;

import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cell or a null for each row id of one store: a stored column, or values computed from some. Filters, sorts, groups
 * and indexes read cells only through this class, from any thread.
 *
 * <p>A computed source need only give single cells. It can override the bulk reads to be fast, and {@link #bounds} to
 * let scans skip pages.
 *
 * <p>No read fails. A value that does not fit its type <b>overflows</b> and reads as null, and it is for the operation
 * that needs the value to {@link #check} its row. So a plan may read rows that turn out not to matter.
 */
public abstract class CellSource {
    private final Encoding encoding;
    private final @Nullable ValuePool pool;

    /** Takes the pool that the cells are codes in, if they are interned. */
    protected CellSource(Encoding encoding, @Nullable ValuePool pool) {
        this.encoding = encoding;
        this.pool = pool;
    }

    public abstract boolean isNull(int row);

    /** Returns a row's cell, which holds anything if it is null. */
    public abstract long cell(int row);

    /** Returns the detail of a row that is not null, where the encoding has one. */
    public long detail(int row) {
        return 0;
    }

    /** Reads the cells of the first {@code count} rows, which may lie anywhere. Those of null rows hold anything. */
    public void readCells(int[] rows, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = isNull(rows[i]) ? 0 : cell(rows[i]);
        }
    }

    /** Fills a vector that has no nulls yet with the cells of a frame's rows. Callers ask {@link Frame#read}. */
    protected void read(Frame frame, CellVector out) {
        int[] rows = frame.rows();
        readCells(rows, frame.size(), out.cells());
        for (int i = 0; i < frame.size(); i++) {
            if (isNull(rows[i])) {
                out.setNull(i);
            }
        }
        if (canOverflow()) {
            out.noteOverflow();
        }
    }

    /** Returns false if no row can overflow, whatever its values. */
    public boolean canOverflow() {
        return false;
    }

    public boolean overflows(int row) {
        return false;
    }

    /** Fails with {@code OVERFLOW} if a row has no value to give. */
    public void check(int row) {}

    /** Returns the unscaled value of a row whose cell is an end of the range of a long, and may stand for more. */
    public BigInteger wideCell(int row) {
        return BigInteger.valueOf(cell(row));
    }

    /** Returns a number that all cells are a multiple of. */
    public long step() {
        return 1;
    }

    public Extent extent(int page) {
        Page bounds = bounds(page);
        return new Extent(bounds.min(), bounds.max(), bounds.nulls() != null, false);
    }

    /** Returns the extent of all the rows of the store that it was opened on. */
    public final Extent extent(Store store) {
        Extent all = Extent.NONE;
        for (int page = 0; page < store.pageCount(); page++) {
            all = all.union(extent(page));
        }
        return all;
    }

    /** Returns a page that has the right cells and nulls for the rows of a mask, and anything for the others. */
    public Page page(int index, long[] mask) {
        int[] rows = new int[Masks.count(mask)];
        Masks.positions(mask, Layout.firstRowOf(index), rows, 0);
        long[] cells = new long[rows.length];
        readCells(rows, rows.length, cells);
        long[] lanes = new long[Layout.PAGE_ROWS];
        long[] nulls = Masks.forPage();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < rows.length; i++) {
            if (isNull(rows[i])) {
                Masks.set(nulls, Layout.offsetOf(rows[i]));
            } else {
                lanes[Layout.offsetOf(rows[i])] = cells[i] - Long.MIN_VALUE;
                min = Math.min(min, cells[i]);
                max = Math.max(max, cells[i]);
            }
        }
        return new Page(lanes, Long.SIZE, Long.MIN_VALUE, min, max, Masks.isEmpty(nulls) ? null : nulls);
    }

    /** Returns, at once, a page whose bounds hold for all its rows, and which has a null mask if one may be null. */
    public Page bounds(int index) {
        return Page.UNBOUNDED;
    }

    /** Returns the relative cost of testing a page: for a stored one, about the bits in a lane. */
    public int cost(int rowLimit) {
        return 4 * Long.SIZE;
    }

    /** Reads the keys of the first {@code count} rows, as {@link #readCells} reads their cells. */
    public final void readKeys(int[] rows, int count, long[] out) {
        readCells(rows, count, out);
        toKeys(out, count);
    }

    public final Encoding encoding() {
        return encoding;
    }

    public final boolean isInterned() {
        return pool != null;
    }

    /** Returns the pool of an {@linkplain #isInterned() interned} source. */
    public final ValuePool pool() {
        return Objects.requireNonNull(pool);
    }

    /** Returns the row's <b>key</b>: its cell, made the same for all values that are equal. */
    public final long key(int row) {
        return keyOf(cell(row));
    }

    public final long keyOf(long cell) {
        return encoding == Encoding.FLOATING && cell == -1 ? 0 : cell;
    }

    /** Reads the keys of a page's rows as {@link Page#read} reads their cells. */
    public final int readKeys(int index, long[] mask, long[] out) {
        Page page = page(index, mask);
        int count = page.read(mask, out);
        if (page.min() < 0) {
            toKeys(out, count);
        }
        return count;
    }

    /** Turns the first {@code count} cells into keys. */
    public final void toKeys(long[] cells, int count) {
        if (encoding == Encoding.FLOATING) {
            for (int i = 0; i < count; i++) {
                if (cells[i] == -1) {
                    cells[i] = 0;
                }
            }
        }
    }

    /** Compares the values that two keys stand for. */
    public final int compare(long left, long right) {
        return pool == null ? Long.compare(left, right) : pool.compare((int) left, (int) right);
    }
}
