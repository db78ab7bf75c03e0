package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import org.jspecify.annotations.Nullable;

/** The fast path for counts and sums by one narrow key: it takes in dense pages through {@link LaneTotals}. */
final class LaneGrouping {
    /** An accumulator that has a kernel for this path. */
    interface Sum {
        boolean canAddByLane(Batch batch);

        /** Takes in a batch with one of the totals' passes. */
        void addByLane(Batch batch, LaneTotals totals);
    }

    private final CellSource key;
    private final long lowKey;
    private @Nullable LaneTotals lanes;

    /** Takes a key whose group is its cell's distance from the lowest. */
    LaneGrouping(CellSource key, long lowKey) {
        this.key = key;
        this.lowKey = lowKey;
    }

    /** Takes in a batch, or returns false if it must be taken in row by row. */
    boolean add(Batch batch, Totals totals) {
        Page page = batch.densePage(key);
        boolean whole = batch.size() == Layout.PAGE_ROWS;
        if (page == null
                || page.width() > Byte.SIZE
                || page.step() != 1
                || !(whole || LaneTotals.hasSpareLanes(page))) {
            return false;
        }
        for (Accumulator accumulator : totals.accumulators) {
            if (!(accumulator instanceof Sum sum && sum.canAddByLane(batch))
                    && !(accumulator instanceof RowCount count && count.countsAllRows())) {
                return false;
            }
        }
        batch.readAhead(key);
        lanes = lanes == null ? new LaneTotals() : lanes;
        lanes.read(page, lowKey);
        if (!whole) {
            lanes.keep(batch.mask());
        }
        boolean counted = false;
        for (Accumulator accumulator : totals.accumulators) {
            if (accumulator instanceof Sum sum) {
                sum.addByLane(batch, lanes);
                counted = true;
            }
        }
        if (!counted) {
            lanes.count();
        }
        count(lanes, Layout.firstRowOf(batch.pageIndex()), totals);
        return true;
    }

    private static void count(LaneTotals lanes, int firstRow, Totals totals) {
        boolean anyNew = false;
        for (int lane = lanes.first(); lane < lanes.end(); lane++) {
            anyNew |= lanes.count(lane) > 0 && totals.counts[lanes.group(lane)] == 0;
        }
        for (int offset = Layout.PAGE_ROWS - 1; anyNew && offset >= 0; offset--) {
            int lane = lanes.laneOf(offset);
            if (lane < lanes.end() && totals.counts[lanes.group(lane)] == 0) {
                totals.firstRows[lanes.group(lane)] = firstRow + offset;
            }
        }
        for (int lane = lanes.first(); lane < lanes.end(); lane++) {
            totals.counts[lanes.group(lane)] += (int) lanes.count(lane);
        }
    }
}
