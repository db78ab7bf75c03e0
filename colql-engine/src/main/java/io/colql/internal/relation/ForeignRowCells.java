package io.colql.internal.relation;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.compute.LastRow;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Once;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds another table's rows through its unique index. Where its keys lie close together, it fills an array of rows
 * by key once the probes have cost about as much as that would, if the query has the memory to spare.
 */
final class ForeignRowCells extends ComputedCells {
    /** A probe costs about as much as entering this many rows. */
    private static final int PROBE_COST = 32;

    /** The array may have this many entries for each row. */
    private static final int SPARSEST = 8;

    private static final RowsByKey NO_ARRAY = new RowsByKey(0, IntArrays.EMPTY_ARRAY);

    private final KeyReader keys;
    private final HashIndex index;
    private final Store store;
    private final Evaluator there;
    private final int threads;

    /** Where a key is computed. Reading one row asks for it several times, which would multiply as look-ups nest. */
    private final @Nullable LastRow lastFound;

    private final AtomicLong probes = new AtomicLong();
    private final Once<RowsByKey> array = new Once<>();

    /** From the lowest key on, each one's row plus one, or 0. */
    private record RowsByKey(long low, int[] rows) {
        int rowOf(long key) {
            return Long.compareUnsigned(key - low, rows.length) < 0 ? rows[(int) (key - low)] - 1 : -1;
        }
    }

    ForeignRowCells(Codec codec, KeyReader keys, HashIndex index, Evaluator there, int threads) {
        super(codec, null);
        this.keys = keys;
        this.index = index;
        this.store = there.store();
        this.there = there;
        this.threads = store.rowLimit() > Layout.firstRowOf(2 * Layout.SEGMENT_PAGES) ? threads : 1;
        this.lastFound = keys.isStored() ? null : new LastRow(this::findFor);
    }

    /** Returns what opens the other table's operands for all look-ups by this key. */
    Evaluator there() {
        return there;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        long[][] cells = keys.read(frame, out);
        long[] rows = out.cells();
        RowsByKey byKey = arrayAfter(frame.size());
        if (byKey.rows.length > 0) {
            for (int i = 0; i < frame.size(); i++) {
                rows[i] = byKey.rowOf(cells[0][i]);
            }
        } else {
            index.findAll(store, cells, frame.size(), rows);
        }
        for (int i = 0; i < frame.size(); i++) {
            if (rows[i] < 0 || out.isNull(i)) {
                rows[i] = -1;
                out.setNull(i);
            }
        }
    }

    private RowsByKey arrayAfter(int moreProbes) {
        RowsByKey made = array.getIfMade();
        if (made != null) {
            return made;
        }
        return keys.width() == 1 && probes.addAndGet(moreProbes) * PROBE_COST > store.rowLimit()
                ? array.get(this::buyArray)
                : NO_ARRAY;
    }

    private RowsByKey buyArray() {
        CellSource column = index.key().column(0).in(store);
        Extent extent = column.extent(store);
        long span = extent.max() - extent.min();
        long most = Math.min((long) SPARSEST * store.rowLimit(), Limits.ROWS);
        boolean dense = !extent.isEmpty() && span >= 0 && span < most && column.encoding() != Encoding.FLOATING;
        if (!dense || !there.allowance().grants(Integer.BYTES * span)) {
            return NO_ARRAY;
        }
        RowsByKey byKey = new RowsByKey(extent.min(), new int[(int) span + 1]);
        SegmentFold.forEach(SegmentFold.segmentsOf(store), threads, segment -> fill(column, segment, byKey));
        return byKey;
    }

    private void fill(CellSource column, int segment, RowsByKey byKey) {
        Frame frame = new Frame();
        for (int page = SegmentFold.firstPageOf(store, segment);
                page < SegmentFold.firstPageOf(store, segment + 1);
                page++) {
            store.nonNullRows(column, page, frame.mask());
            frame.selectPage(page);
            long[] cells = frame.read(column).cells();
            for (int i = 0; i < frame.size(); i++) {
                byKey.rows[(int) (cells[i] - byKey.low)] = frame.row(i) + 1;
            }
        }
    }

    @Override
    public Extent extent(int page) {
        return new Extent(0, store.rowLimit() - 1L, true, keys.mayOverflowIn(page));
    }

    @Override
    public boolean isNull(int row) {
        return cell(row) < 0;
    }

    /** Returns -1 where it is null. */
    @Override
    public long cell(int row) {
        return lastFound == null ? findFor(row) : lastFound.get(row);
    }

    private int findFor(int row) {
        long[] tuple = keys.read(row);
        return tuple == null ? -1 : index.find(store, tuple);
    }

    @Override
    public boolean canOverflow() {
        return keys.canOverflow();
    }

    @Override
    public boolean overflows(int row) {
        return keys.overflows(row);
    }
}
