package io.colql.internal.filter;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.compute.Gathered;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Sketch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link CellCriterion} on its operand's cells in one store. It picks a kernel for each page. */
public final class CellFilter implements OperandFilter {
    /** Probing for one row costs about as much as testing this many more words that are already in the cache. */
    private static final int PROBE_COST = 20;

    /** So few rows are quicker to compute one by one. */
    private static final int FEW_ROWS = 8;

    final CellCriterion criterion;
    private final CellSource source;
    private final CellSet cells;
    private final boolean matchesNull;
    private final @Nullable MatchingTargets targets;

    CellFilter(CellCriterion criterion, CellSource source) {
        this.criterion = criterion;
        this.source = source;
        this.cells = criterion.cells;
        this.matchesNull = criterion.matchesNull;
        this.targets = source instanceof Gathered lookup ? new MatchingTargets(criterion, lookup) : null;
    }

    /** Returns the filter of an operand's cells among some conjuncts, which have at most one. */
    public static @Nullable CellFilter on(Operand operand, List<Filter> conjuncts) {
        for (int i = 0; i < conjuncts.size(); i++) {
            if (conjuncts.get(i) instanceof CellFilter filter
                    && filter.operand().equals(operand)) {
                return filter;
            }
        }
        return null;
    }

    @Override
    public Operand operand() {
        return criterion.operand;
    }

    @Override
    public CellSource source() {
        return source;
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

    @Override
    public ComparisonKind kind() {
        return criterion.kind;
    }

    @Override
    public boolean mayMatch(int page) {
        Page data = source.bounds(page);
        return cells.intersects(data.min(), data.max()) || (matchesNull && data.nulls() != null);
    }

    @Override
    public void narrow(int page, long[] mask) {
        if (targets != null && targets.narrow(page, mask)) {
            return;
        }
        if (source instanceof RowTest test && !matchesNull && cells.contains(0) != cells.contains(1)) {
            test.keep(cells.contains(1), page, mask);
            return;
        }
        Page data = source.page(page, mask);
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
        boolean screens = kind() == ComparisonKind.EQUALITY && !prefersProbe(rows, ranges, Sketch.WORDS);
        Sketch sketch = screens ? page.sketchForScan() : null;
        if (sketch != null) {
            SketchKernel.screen(page, sketch, cells, first, last, mask);
            rows = Masks.count(mask);
        }
        if (prefersProbe(rows, ranges, page.words().length)) {
            criterion.probe().narrow(page, rows, mask);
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

    @Override
    public boolean test(int row) {

        return source.isNull(row) ? matchesNull : cells.contains(source.cell(row));
    }

    /** Reads the cells first, so that their cache misses overlap. */
    @Override
    public int keep(int[] rows, int count) {

        if (source instanceof ComputedCells && count > FEW_ROWS) {
            return keepComputed(rows, count);
        }
        long[] read = new long[count];
        source.readCells(rows, count, read);
        int kept = 0;
        if (cells.ranges() == 1) {
            // One unsigned comparison, which compiles to no branch.
            long low = cells.first(0) + Long.MIN_VALUE;
            long span = cells.last(0) - low;
            for (int i = 0; i < count; i++) {
                int inside = read[i] - low <= span ? 1 : 0;
                rows[kept] = rows[i];
                kept += source.isNull(rows[i]) ? (matchesNull ? 1 : 0) : inside;
            }
            return kept;
        }
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += (source.isNull(rows[i]) ? matchesNull : cells.contains(read[i])) ? 1 : 0;
        }
        return kept;
    }

    /** Asking a computed source whether one row is null would compute it again. */
    private int keepComputed(int[] rows, int count) {
        Frame frame = new Frame();
        int kept = 0;
        for (int from = 0; from < count; from += Layout.PAGE_ROWS) {
            frame.selectRows(rows, from, Math.min(count, from + Layout.PAGE_ROWS));
            CellVector read = frame.read(source);
            for (int i = 0; i < frame.size(); i++) {
                rows[kept] = rows[from + i];
                kept += (read.isNull(i) ? matchesNull : cells.contains(read.cells()[i])) ? 1 : 0;
            }
        }
        return kept;
    }

    @Override
    public long cost(int rowLimit) {
        int cost = source.cost(rowLimit);
        int joins = source instanceof RowTest test && test.isSettled()
                ? 0
                : operand().joinCost();
        return Math.min((long) cost * cells.ranges(), Math.max(cost, 2 * Long.SIZE)) + joins;
    }

    @Override
    public String describe() {
        return operand().name() + " " + criterion.label;
    }
}
