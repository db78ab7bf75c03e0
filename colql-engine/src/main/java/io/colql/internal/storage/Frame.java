package io.colql.internal.storage;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, in order: a mask over one page, or a list. It reads each source once for them, so values that are computed
 * from the same ones share that work. It belongs to one thread, and keeps its arrays from one selection to the next.
 */
public class Frame {
    /** The page of a frame that is a list. */
    public static final int LISTED = -1;

    /** From one row in this many, unpacking a whole page and then picking is faster than reading each alone. */
    private static final int DENSE = 2;

    private final long[] mask = Masks.forPage();
    private int page = LISTED;
    private int size;
    private int[] rows = IntArrays.EMPTY_ARRAY;
    private boolean rowsKnown = true;
    private long[] bytes = LongArrays.EMPTY_ARRAY;
    private long selection;
    private @Nullable IdentityHashMap<CellSource, CellVector> vectors;

    /** Returns the mask to fill before {@link #selectPage}. */
    public final long[] mask() {
        return mask;
    }

    /** Selects the rows of a page that the mask has, and returns whether there are any. */
    public final boolean selectPage(int index) {
        page = index;
        size = Masks.count(mask);
        rowsKnown = false;
        selection++;
        return size > 0;
    }

    /** Selects the rows of another mask. If they are the same rows again, what was read of them still holds. */
    public final void selectPage(int index, long[] selected) {
        if (index != page || !Arrays.equals(selected, mask)) {
            System.arraycopy(selected, 0, mask, 0, mask.length);
            selectPage(index);
        }
    }

    /** Selects a list of rows, whose ids the caller then writes to the array returned. */
    public final int[] selectList(int count) {
        page = LISTED;
        size = count;
        rows = IntArrays.grow(rows, size, 0);
        rowsKnown = true;
        selection++;
        return rows;
    }

    public final void selectRows(int[] ids, int from, int to) {
        System.arraycopy(ids, from, selectList(to - from), 0, to - from);
    }

    public final void selectRow(int row) {
        selectList(1)[0] = row;
    }

    public final int size() {
        return size;
    }

    /** Returns the page that the rows lie in, or {@link #LISTED}. */
    public final int pageIndex() {
        return page;
    }

    /** Returns whether it has all the rows of a page, so that a row's position is its offset. */
    public final boolean isWholePage() {
        return page != LISTED && size == Layout.PAGE_ROWS;
    }

    /** Returns the id of one of the rows. */
    public final int row(int position) {
        return isWholePage() ? Layout.firstRowOf(page) + position : rows()[position];
    }

    /** Returns the row ids, in the first {@link #size()} elements. */
    public final int[] rows() {
        if (!rowsKnown) {
            rows = IntArrays.grow(rows, size, 0);
            listRows(rows);
            rowsKnown = true;
        }
        return rows;
    }

    private void listRows(int[] out) {
        int first = Layout.firstRowOf(page);
        int[] offsets = Scratch.offsetsOf(mask);
        for (int i = 0; i < size; i++) {
            out[i] = first + offsets[i];
        }
    }

    public final Extent extentOf(CellSource source) {
        return page == LISTED ? Extent.OVERFLOWING : source.extent(page);
    }

    /** Returns the rows' cells in a source, which hold until the next selection. */
    public final CellVector read(CellSource source) {
        CellVector vector = vectorOf(source);
        if (vector.selection != selection) {
            renew(vector);
            if (page != LISTED && source instanceof ColumnData column) {
                unpack(column.page(page), vector);
            } else {
                source.read(this, vector);
            }
        }
        return vector;
    }

    /** Returns whether {@link #read} has a source's cells at hand. */
    public final boolean hasRead(CellSource source) {
        CellVector vector = vectors == null ? null : vectors.get(source);
        return vector != null && vector.selection == selection;
    }

    /** Fails with {@code OVERFLOW} if one of the rows overflows in a source. */
    public final void check(CellSource source) {
        if (source.canOverflow()
                && extentOf(source).mayOverflow()
                && read(source).mayOverflow()) {
            for (int i = 0; i < size; i++) {
                source.check(row(i));
            }
        }
    }

    /** Returns a source's vector, for a caller that has the rows' cells at hand to fill. */
    public final CellVector supply(CellSource source) {
        CellVector vector = vectorOf(source);
        renew(vector);
        return vector;
    }

    private CellVector vectorOf(CellSource source) {
        if (vectors == null) {
            vectors = new IdentityHashMap<>(8);
        }
        return vectors.computeIfAbsent(source, unused -> new CellVector());
    }

    private void renew(CellVector vector) {
        vector.reset(size);
        vector.selection = selection;
    }

    private void unpack(Page data, CellVector out) {
        long[] cells = out.cells();
        if (size == data.capacity()) {
            data.readAll(cells);
        } else if (data.width() == Long.SIZE || size * DENSE < data.capacity()) {
            Unpacker.gatherRows(data, rows(), 0, size, cells, 0);
        } else {
            readDense(data, cells);
        }
        if (data.nulls() != null) {
            setNulls(data.nulls(), out);
        }
    }

    private void readDense(Page data, long[] out) {
        long[] all = Scratch.words();
        data.readAll(all);
        int[] ids = rows();
        for (int i = 0; i < size; i++) {
            out[i] = all[Layout.offsetOf(ids[i])];
        }
    }

    /** Returns what {@link Page#readBytes} does, in an array that the next read reuses. */
    public final long[] bytesOf(Page data) {
        bytes = LongArrays.ensureCapacity(bytes, Layout.PAGE_ROWS / 8);
        data.readBytes(bytes);
        return bytes;
    }

    /** Makes those rows of a vector null that a mask over the frame's page has. */
    public final void setNulls(long[] marks, CellVector out) {
        for (int word = 0, before = 0; before < size; before += Long.bitCount(mask[word++])) {
            long selected = mask[word];
            long bits = selected == -1 ? marks[word] : 0;
            for (long rest = selected == -1 ? 0 : selected & marks[word]; rest != 0; rest &= rest - 1) {
                bits |= 1L << Long.bitCount(selected & (Long.lowestOneBit(rest) - 1));
            }
            out.setNulls(before, bits);
        }
    }
}
