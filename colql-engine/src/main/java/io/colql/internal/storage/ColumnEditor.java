package io.colql.internal.storage;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the next state of one column, and notes which of its earlier rows changed. */
public final class ColumnEditor {
    private static final long NO_CODE = -1;

    /** Appends wait in a buffer, up to the next multiple of this many rows, and are packed in one loop. */
    private static final int BUFFERED_ROWS = Long.SIZE;

    private final ColumnData original;
    private final int originalRows;
    private final Directory.Editor pages;
    private final IntArrayList changed = new IntArrayList();
    private final @Nullable ColumnEditor details;
    /** The pages whose words this edit has made. */
    private final IntOpenHashSet owned = new IntOpenHashSet(0);

    private Addresses addresses;
    private boolean mayHaveNulls;
    private @Nullable PoolEditor pool;
    private @Nullable PageEditor open;
    private int openIndex;
    private int rows;
    private long @Nullable [] buffer;
    /** How many of the last rows are only in the buffer. They all belong to the open page. */
    private int waiting;

    public ColumnEditor(ColumnData original, int rows) {
        this.original = original;
        this.originalRows = rows;
        this.pages = new Directory.Editor(original.pages());
        this.addresses = original.addresses();
        this.mayHaveNulls = original.mayHaveNulls();
        this.rows = rows;
        this.details = original.details() == null ? null : new ColumnEditor(original.details(), rows);
    }

    /** Sets the cell of an existing row, or of the next one. */
    public void set(int row, long cell) {
        long[] cells = buffer;
        if (row == rows && cells != null && waiting > 0 && (row & (BUFFERED_ROWS - 1)) != 0) {
            cells[waiting++] = cell;
            rows++;
        } else {
            setNow(row, cell);
        }
    }

    private void setNow(int row, long cell) {
        PageEditor page = open(row);
        if (row == rows) {
            buffer = buffer == null && rows - originalRows >= BUFFERED_ROWS ? new long[BUFFERED_ROWS] : buffer;
            if (buffer == null) {
                page.append(cell);
            } else {
                buffer[waiting++] = cell;
            }
            rows++;
        } else {
            long code = codeAt(page, row);
            if (page.update(Layout.offsetOf(row), cell)) {
                overwritten(row, code);
            }
        }
    }

    /** Sets the cell of an existing row, or of the next one, to null. */
    public void setNull(int row) {
        PageEditor page = open(row);
        if (row == rows) {
            page.appendNull();
            rows++;
        } else {
            long code = codeAt(page, row);
            if (page.updateToNull(Layout.offsetOf(row))) {
                overwritten(row, code);
            }
        }
    }

    /** Sets the detail of a row whose cell was just set. */
    public void setDetail(int row, long detail) {
        ColumnEditor editor = detailsUpTo(row);
        editor.set(row, detail);
        changed.addAll(editor.changed);
        editor.changed.clear();
    }

    /** Sets an existing row, or the next one, to what a row of another column of the same type holds. */
    public void copy(ColumnData source, int sourceRow, int row) {
        if (source.isNull(sourceRow)) {
            setNull(row);
        } else if (source.isInterned()) {
            int code = (int) source.cell(sourceRow);
            PoolBlock block = source.pool().block(code);
            set(row, pool().intern(block.bytes, block.start(code), block.end(code)));
        } else {
            set(row, source.cell(sourceRow));
        }
        if (details != null) {
            setDetail(row, source.detail(sourceRow));
        }
    }

    /** Returns the editor of the details, after giving those that were never set, as a null's is not, a zero. */
    private ColumnEditor detailsUpTo(int row) {
        ColumnEditor editor = Objects.requireNonNull(details);
        while (editor.rows < row) {
            editor.set(editor.rows, 0);
        }
        return editor;
    }

    private long codeAt(PageEditor page, int row) {
        int offset = Layout.offsetOf(row);
        return original.isInterned() && !page.isNull(offset) ? page.cell(offset) : NO_CODE;
    }

    private void overwritten(int row, long code) {
        if (row < originalRows) {
            changed.add(row);
        }
        releaseValue(code);
    }

    private void releaseValue(long code) {
        if (code != NO_CODE) {
            pool().release(code);
        }
    }

    /** Notes that these rows of an interned column are being deleted. */
    void releaseValues(int[] ascendingRows) {
        for (int row : ascendingRows) {
            releaseValue(codeAt(open(row), row));
        }
    }

    /** Appends a ready-made page to a column that ends at a page's edge. The page must not be changed afterwards. */
    public void adoptPage(Page page, int pageRows) {
        if (Layout.offsetOf(rows) != 0) {
            throw new IllegalStateException("The last page is not full");
        }
        put(Layout.pageOf(rows), pageRows == Layout.PAGE_ROWS ? page.sharingWords() : page);
        rows += pageRows;
    }

    /** Returns what turns an interned column's values into cells. */
    public PoolEditor pool() {
        if (pool == null) {
            pool = new PoolEditor(original.pool());
        }
        return pool;
    }

    IntArrayList changedRows() {
        return changed;
    }

    /** Lets go of a page whose rows are all deleted. */
    void release(int index) {
        close();
        put(index, Page.EMPTY);
        if (details != null) {
            detailsUpTo(rows).release(index);
        }
    }

    /** Returns the column as edited so far, or the original if it is not. Further edits may show through it, so publish only the last. */
    @SuppressWarnings("ReferenceEquality")
    public ColumnData toColumn() {
        close();
        if (pages.view() == original.pages() && pool == null && details == null) {
            return original;
        }
        ValuePool values = original.isInterned() ? pool().toPool() : null;
        addresses = addresses.covering(pages.view(), Layout.unitsFor(rows, Layout.PAGE_ROWS));
        return new ColumnData(
                original.encoding(),
                pages.view(),
                addresses,
                mayHaveNulls,
                values,
                details == null ? null : detailsUpTo(rows).toColumn());
    }

    private void put(int index, Page page) {
        addresses.follow(index, page);
        pages.set(index, page);
        mayHaveNulls |= page.nulls() != null;
    }

    private PageEditor open(int row) {
        flush();
        int index = Layout.pageOf(row);
        return open != null && index == openIndex ? open : turnTo(index);
    }

    private PageEditor turnTo(int index) {
        close();
        int pageRows = Math.min(rows - Layout.firstRowOf(index), Layout.PAGE_ROWS);
        open = new PageEditor(
                pages.view().page(index), original.bounds(index), owned.contains(index), pageRows, index == 0);
        openIndex = index;
        return open;
    }

    private void flush() {
        if (waiting > 0) {
            Objects.requireNonNull(open).appendAll(Objects.requireNonNull(buffer), waiting);
            waiting = 0;
        }
    }

    private void close() {
        flush();
        if (open != null && open.isEdited()) {
            put(openIndex, open.toPage());
            if (open.ownsWords()) {
                owned.add(openIndex);
            } else {
                owned.remove(openIndex);
            }
        }
        open = null;
    }
}
