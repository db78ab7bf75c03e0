package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fast path for counts and sums by narrow keys: it takes in dense pages through {@link LaneTotals}. */
final class LaneGrouping {
    /** An accumulator that has a kernel for this path. */
    interface Sum {
        boolean canAddByLane(Batch batch);

        /** Takes in a batch with one of the totals' passes. */
        void addByLane(Batch batch, LaneTotals totals);
    }

    private final KeyPacker packer;
    private final Store store;
    private final Batch everyRow = new Batch();
    private @Nullable LaneTotals lanes;

    /** Takes a packer whose words are group numbers, and whose keys are {@linkplain KeyPacker#hasPlainKeys plain}. */
    LaneGrouping(KeyPacker packer, Store store) {
        this.packer = packer;
        this.store = store;
    }

    /** Takes in a batch, or returns false if it must be taken in row by row. */
    boolean add(Batch batch, Totals totals) {
        int combinations = combinationsIn(batch);
        if (combinations > (batch.isWholePage() ? LaneTotals.LANES : LaneTotals.UNSPARED_LANES)) {
            return false;
        }
        Batch values = widen(batch);
        // With so few groups each total would wait for the last, unless its order does not matter and it can be split.
        boolean spreads = combinations <= 8;
        for (Accumulator accumulator : totals.accumulators) {
            if (!(accumulator instanceof Sum sum && sum.canAddByLane(values))
                    && !(accumulator instanceof RowCount count && count.countsAllRows())) {
                return false;
            }
            spreads &= !accumulator.dependsOnOrder();
        }
        lanes = lanes == null ? new LaneTotals() : lanes;
        lanes.begin(batch, spreads);
        for (int key = 0; key < packer.keys().size(); key++) {
            split(batch, key, lanes);
        }
        for (Accumulator accumulator : totals.accumulators) {
            if (accumulator instanceof Sum sum) {
                sum.addByLane(values, lanes);
            }
        }
        lanes.count();
        count(lanes, Layout.firstRowOf(batch.pageIndex()), totals);
        return true;
    }

    /** Returns the whole page in place of most of it, since computing every row's values is less work than picking rows. */
    private Batch widen(Batch batch) {
        if (batch.isWholePage() || batch.size() < Layout.PAGE_ROWS / 2) {
            return batch;
        }
        store.liveRows(batch.pageIndex(), everyRow.mask());
        everyRow.selectPage(batch.pageIndex());
        return everyRow;
    }

    /** Returns how many combinations the keys may have in a batch, or more than there are lanes if they do not suit those. */
    private int combinationsIn(Batch batch) {
        int combinations = 1;
        for (int key = 0; key < packer.keys().size() && combinations <= LaneTotals.LANES; key++) {
            Page page = batch.densePage(packer.keys().get(key));
            if (page == null || !page.hasByteLanes() || lowestOf(page) + valuesOf(page) > LaneTotals.LANES) {
                return Integer.MAX_VALUE;
            }
            combinations *= valuesOf(page);
        }
        return combinations;
    }

    private static int lowestOf(Page page) {
        return page.min() > page.max() ? 0 : (int) (page.min() - page.base());
    }

    /** Counts null as one more value, after the highest. */
    private static int valuesOf(Page page) {
        return (page.min() > page.max() ? 0 : (int) (page.max() - page.min()) + 1) + (page.nulls() == null ? 0 : 1);
    }

    private void split(Batch batch, int key, LaneTotals lanes) {
        CellSource source = packer.keys().get(key);
        batch.readAhead(source);
        Page page = Objects.requireNonNull(batch.page(source));
        long[] bytes = batch.bytesOf(page);
        int values = valuesOf(page);
        int ofNull = page.nulls() == null ? -1 : values - 1;
        for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
            Page.setByte(bytes, batch.nullAt(next), lowestOf(page) + ofNull);
        }
        lanes.split(bytes, lowestOf(page), values, value ->
                (int) (value == ofNull ? packer.digitOfNull(key) : packer.digitOf(key, page.min() + value)));
    }

    private static void count(LaneTotals lanes, int firstRow, Totals totals) {
        boolean anyNew = false;
        for (int lane = 0; lane < lanes.size(); lane++) {
            anyNew |= lanes.count(lane) > 0 && totals.counts[lanes.group(lane)] == 0;
        }
        for (int offset = Layout.PAGE_ROWS - 1; anyNew && offset >= 0; offset--) {
            int lane = lanes.laneOf(offset);
            if (lane < lanes.size() && totals.counts[lanes.group(lane)] == 0) {
                totals.firstRows[lanes.group(lane)] = firstRow + offset;
            }
        }
        for (int lane = 0; lane < lanes.size(); lane++) {
            totals.counts[lanes.group(lane)] += (int) lanes.count(lane);
        }
    }
}
