package io.colql.internal.storage;

import org.jspecify.annotations.Nullable;

/** One column of a store. It does not know which rows exist: its readers take that from the store. */
public final class ColumnData extends CellSource {

    private final Directory pages;
    /** A reader that merges pages may put newer ones here. Either is right for this column, so they may race. */
    private Addresses addresses;

    /** Whether any page has ever had a null mask. */
    private final boolean mayHaveNulls;

    private final @Nullable ColumnData details;

    ColumnData(
            Encoding encoding,
            Directory pages,
            Addresses addresses,
            boolean mayHaveNulls,
            @Nullable ValuePool pool,
            @Nullable ColumnData details) {
        super(encoding, pool);
        this.pages = pages;
        this.addresses = addresses;
        this.mayHaveNulls = mayHaveNulls;
        this.details = details;
    }

    public static ColumnData empty(Encoding encoding) {
        return new ColumnData(
                encoding,
                Directory.EMPTY,
                Addresses.NONE,
                false,
                encoding == Encoding.INTERNED ? ValuePool.empty() : null,
                encoding == Encoding.DETAILED ? empty(Encoding.EXACT) : null);
    }

    public ColumnData withPool(ValuePool replacement) {
        return new ColumnData(encoding(), pages, addresses, mayHaveNulls, replacement, details);
    }

    /** Returns a page for a kernel. One with overrides is merged first, once, for all versions that share it. */
    public Page page(int index) {
        Page page = pages.page(index);
        if (page.overrides().groups == 0) {
            return page;
        }
        Page merged = page.merged();
        pages.replaceWithTwin(index, merged);
        addresses = addresses.afterMerge(pages, index);
        return merged;
    }

    @Override
    public Page page(int index, long[] mask) {
        return page(index);
    }

    @Override
    public Page bounds(int index) {
        return pages.page(index);
    }

    @Override
    public int cost(int rowLimit) {
        return bounds(Layout.pageOf(rowLimit / 2)).width();
    }

    /** Returns whether a row has the same value, or is null too, in a later state of this column. */
    public boolean isUnchangedIn(ColumnData later, int row) {
        Page then = bounds(Layout.pageOf(row));
        Page now = later.bounds(Layout.pageOf(row));
        int offset = Layout.offsetOf(row);
        if (then.isNull(offset) || now.isNull(offset)) {
            return then.isNull(offset) == now.isNull(offset);
        }
        return then.hasCellsOf(now) || keyOf(then.cell(offset)) == keyOf(now.cell(offset));
    }

    public Page pageOf(int row) {
        return page(Layout.pageOf(row));
    }

    @Override
    public boolean isNull(int row) {
        return mayHaveNulls && bounds(Layout.pageOf(row)).isNull(Layout.offsetOf(row));
    }

    @Override
    public long cell(int row) {
        return addresses.cell(pages, row);
    }

    @Override
    public long detail(int row) {
        return details == null ? 0 : details.cell(row);
    }

    /** Returns the details as a column of their own, if the encoding has them. */
    public @Nullable ColumnData details() {
        return details;
    }

    @Override
    public void readCells(int[] rows, int count, long[] out) {
        Addresses known = addresses;
        for (int from = 0; from < count; from += Addresses.MOST_ROWS) {
            int size = Math.min(count - from, Addresses.MOST_ROWS);
            known.locate(rows, from, size, out, from);
            known.decode(pages, known.load(size, out, from), rows, from, size, out, from);
        }
    }

    Directory pages() {
        return pages;
    }

    Addresses addresses() {
        return addresses;
    }

    boolean mayHaveNulls() {
        return mayHaveNulls;
    }

    public long bytes(int pageCount) {
        return pages.bytes(pageCount)
                + addresses.bytes()
                + (isInterned() ? pool().bytes() : 0)
                + (details == null ? 0 : details.bytes(pageCount));
    }

    /** Returns the heap that it keeps and a later state does not, at about the cost of the writes between them. */
    long bytesNotIn(ColumnData later) {
        return pages.bytesNotIn(later.pages)
                + (addresses == later.addresses ? 0 : addresses.bytes())
                + (isInterned() ? pool().bytesNotIn(later.pool()) : 0)
                + (details == null || later.details == null ? 0 : details.bytesNotIn(later.details));
    }

    /** Returns the bytes of those of the first {@code pageCount} pages that a later state has replaced. */
    public long bytesReplacedIn(ColumnData later, int pageCount) {
        long bytes = 0;
        for (int index = 0; index < pageCount; index++) {
            bytes += bounds(index).sharesWordsWith(later.bounds(index))
                    ? 0
                    : bounds(index).bytes();
        }
        return bytes;
    }
}
