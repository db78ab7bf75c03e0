package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Sketch;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches the rows whose cell in one column is in a set and, if asked to, those where it is null. */
public final class CellFilter implements Criterion, Filter {
    /** Probing for one row costs about as much as testing this many more words that are already in the cache. */
    private static final int PROBE_COST = 20;

    private final int column;
    private final CellSet cells;
    private final boolean matchesNull;
    private final Reach reach;
    private final String label;
    /** Made on first need. Threads may race to do so, which is harmless since it is immutable. */
    private @Nullable CellProbe probe;

    public CellFilter(int column, CellSet cells, boolean matchesNull, Reach reach, String label) {
        this.column = column;
        this.cells = cells;
        this.matchesNull = matchesNull;
        this.reach = reach;
        this.label = label;
    }

    /** Returns the filter for being, or not being, one of a list of values. */
    static CellFilter among(int column, CellSet values, boolean excludes, String label) {
        return new CellFilter(
                column, excludes ? values.complement() : values, false, excludes ? Reach.BROAD : Reach.POINTS, label);
    }

    /** Joins filters on one column, so that two bounds are planned as the one narrow range that they are. */
    static CellFilter join(boolean all, List<CellFilter> filters) {
        CellFilter first = filters.get(0);
        List<CellSet> sets = new ArrayList<>(filters.size());
        boolean matchesNull = all;
        Reach reach = first.reach;
        for (CellFilter filter : filters) {
            sets.add(filter.cells);
            matchesNull = all ? matchesNull && filter.matchesNull : matchesNull || filter.matchesNull;
            reach = all == (filter.reach.compareTo(reach) < 0) ? filter.reach : reach;
        }
        CellSet cells = all ? CellSet.intersection(sets) : CellSet.union(sets);
        return new CellFilter(
                first.column, cells, matchesNull, reach, Labels.join(all, filters, filter -> filter.label));
    }

    public int column() {
        return column;
    }

    public CellSet cells() {
        return cells;
    }

    public boolean matchesNull() {
        return matchesNull;
    }

    /** Returns whether all rows that match have the same cell. */
    public boolean isOneCell() {
        return !matchesNull && cells.ranges() == 1 && cells.first(0) == cells.last(0);
    }

    public Reach reach() {
        return reach;
    }

    @Override
    public Filter resolve(Store store) {
        return this;
    }

    @Override
    public boolean mayMatch(Store store, int page) {
        Page data = store.column(column).page(page);
        return cells.intersects(data.min(), data.max()) || (matchesNull && data.nulls() != null);
    }

    @Override
    public void narrow(Store store, int page, long[] mask) {
        Page data = store.column(column).page(page);
        // If this page must be read whole, so must the next few, most likely. A query that stops early pays nothing.
        if (ColumnData.startsPrefetch(page) && needsAllWords(data, mask)) {
            store.column(column).prefetch(page);
        }
        long[] nulls = data.nulls();
        if (nulls == null) {
            narrowValues(data, mask);
        } else if (matchesNull) {
            long[] selectedNulls = mask.clone();
            Masks.and(selectedNulls, nulls);
            narrowValues(data, mask);
            Masks.or(mask, selectedNulls);
        } else {
            Masks.andNot(mask, nulls);
            narrowValues(data, mask);
        }
    }

    private boolean needsAllWords(Page page, long[] mask) {
        return cells.intersects(page.min(), page.max())
                && !cells.covers(page.min(), page.max())
                && !RangeKernel.isSparse(page, RangeKernel.countIfSparse(page, mask));
    }

    private void narrowValues(Page page, long[] mask) {
        if (!cells.intersects(page.min(), page.max())) {
            Arrays.fill(mask, 0);
            return;
        }
        if (cells.covers(page.min(), page.max())) {
            return;
        }
        int first = cells.rangeReaching(page.min());
        int last = cells.rangeReaching(page.max());
        if (last == cells.ranges() || cells.first(last) > page.max()) {
            last--;
        }
        if (first == last) {
            narrowToRange(page, cells.first(first), cells.last(first), mask);
            return;
        }
        int rows = Masks.count(mask);
        int ranges = last - first + 1;
        boolean screens = reach == Reach.POINTS && !prefersProbe(rows, ranges, Sketch.WORDS);
        Sketch sketch = screens ? page.sketchForScan() : null;
        if (sketch != null) {
            SketchKernel.screen(page, sketch, cells, first, last, mask);
            rows = Masks.count(mask);
        }
        if (prefersProbe(rows, ranges, page.words().length)) {
            probe().narrow(page, rows, mask);
        } else {
            RangeKernel.narrow(page, cells, first, last, mask);
        }
    }

    private static boolean prefersProbe(int rows, int ranges, int words) {
        return (long) rows * PROBE_COST < (long) ranges * words;
    }

    private static void narrowToRange(Page page, long low, long high, long[] mask) {
        int rows = RangeKernel.countIfSparse(page, mask);
        if (RangeKernel.isSparse(page, rows)) {
            RangeKernel.narrowSparse(page, low, high, rows, mask);
            return;
        }
        Sketch sketch = page.sketchForScan();
        if (sketch == null) {
            RangeKernel.keepInside(page, low, high, mask);
        } else {
            SketchKernel.keepInside(page, sketch, low, high, mask);
        }
    }

    private CellProbe probe() {
        CellProbe made = probe;
        if (made == null) {
            made = CellProbe.of(cells);
            probe = made;
        }
        return made;
    }

    @Override
    public boolean test(Store store, int row) {
        ColumnData data = store.column(column);
        return data.isNull(row) ? matchesNull : cells.contains(data.cell(row));
    }

    /** Reads the cells first, so that their cache misses overlap. */
    @Override
    public int keep(Store store, int[] rows, int count) {
        ColumnData data = store.column(column);
        long[] read = new long[count];
        data.readCells(rows, count, read);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += (data.isNull(rows[i]) ? matchesNull : cells.contains(read[i])) ? 1 : 0;
        }
        return kept;
    }

    @Override
    public long cost(Store store) {
        int width = store.rowLimit() == 0
                ? 1
                : store.column(column).pageOf(store.rowLimit() / 2).width();
        return Math.min((long) width * cells.ranges(), 2 * Long.SIZE);
    }

    @Override
    public void addColumns(BitSet columns) {
        columns.set(column);
    }

    @Override
    public String describe(Shape<?> shape) {
        return shape.nameOf(column) + " " + label;
    }
}
