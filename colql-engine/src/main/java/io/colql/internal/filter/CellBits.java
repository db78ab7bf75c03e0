package io.colql.internal.filter;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.HashCommon;

/** A bit for each cell of a range, which a column's pages can be tested against where they lie. */
public final class CellBits {
    private final CellProbe probe;

    /** Takes over an array from {@link #allocate}, whose first bit stands for the lowest cell. */
    public CellBits(long[] bits, long low, long span) {
        this.probe = CellProbe.over(bits, low, span);
    }

    /** Returns the array for the cells from the lowest to {@code span} above it. */
    public static long[] allocate(long span) {
        return new long[HashCommon.nextPowerOfTwo(Layout.unitsFor(span + 1, Long.SIZE))];
    }

    /** Keeps the rows whose cell has its bit set, or else all the others. A null has none. */
    public void keep(boolean set, Page page, long[] mask) {
        long[] members = set ? mask : mask.clone();
        if (page.nulls() != null) {
            Masks.andNot(members, page.nulls());
        }
        probe.narrow(page, Masks.count(members), members);
        if (!set) {
            Masks.andNot(mask, members);
        }
    }
}
