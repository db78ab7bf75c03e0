package io.colql.internal.execute;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds another table's rows through its unique index. Where its keys lie close together, it fills an array of rows
 * by key once the probes have cost about as much as that would, if the query has the memory to spare.
 */
final class ForeignRowCells extends ComputedCells {
    /** A probe costs about as much as entering this many rows. */
    private static final int PROBE_COST = 8;

    /** The array may have this many entries for each row. */
    private static final int SPARSEST = 8;

    private static final RowsByKey NO_ARRAY = new RowsByKey(0, IntArrays.EMPTY_ARRAY);

    private final CellSource[] keys;
    private final KeyTranslation[] translations;
    private final HashIndex index;
    private final Store store;
    private final Allowance allowance;

    /** Where a key is computed. Reading one row asks for it several times, which would multiply as look-ups nest. */
    private final @Nullable PerThread<Found> lastFound;

    private final AtomicLong probes = new AtomicLong();
    private volatile @Nullable RowsByKey array;

    private static final class Found {
        int row = -1;
        int foreignRow;
    }

    /** From the lowest key on, each one's row plus one, or 0. */
    private record RowsByKey(long low, int[] rows) {
        int rowOf(long key) {
            return Long.compareUnsigned(key - low, rows.length) < 0 ? rows[(int) (key - low)] - 1 : -1;
        }
    }

    ForeignRowCells(
            Codec codec,
            CellSource[] keys,
            KeyTranslation[] translations,
            HashIndex index,
            Store store,
            Allowance allowance) {
        super(codec, null);
        this.keys = keys;
        this.translations = translations;
        this.index = index;
        this.store = store;
        this.allowance = allowance;
        this.lastFound =
                Arrays.stream(keys).allMatch(ColumnData.class::isInstance) ? null : new PerThread<>(Found::new);
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        long[][] cells = new long[keys.length][];
        for (int part = 0; part < keys.length; part++) {
            CellVector vector = frame.read(keys[part]);
            out.inherit(vector);
            cells[part] = vector.cells();
        }
        long[] rows = out.cells();
        RowsByKey byKey = arrayAfter(frame.size());
        long[] tuple = new long[keys.length];
        if (byKey.rows.length > 0 && translations[0].keepsCells() && !out.hasNulls()) {
            for (int i = 0; i < frame.size(); i++) {
                rows[i] = byKey.rowOf(cells[0][i]);
            }
        } else {
            for (int i = 0; i < frame.size(); i++) {
                for (int part = 0; part < tuple.length; part++) {
                    tuple[part] = cells[part][i];
                }
                rows[i] = out.isNull(i) ? -1 : find(tuple, byKey);
            }
        }
        for (int i = 0; i < frame.size(); i++) {
            if (rows[i] < 0) {
                out.setNull(i);
            }
        }
    }

    /** Translates a row's cells where they are, and returns the row with that key, or -1. */
    private int find(long[] tuple, RowsByKey byKey) {
        for (int part = 0; part < tuple.length; part++) {
            if (!translations[part].translate(tuple, part)) {
                return -1;
            }
        }
        return byKey.rows.length > 0 ? byKey.rowOf(tuple[0]) : index.find(store, tuple);
    }

    private RowsByKey arrayAfter(int moreProbes) {
        RowsByKey made = array;
        if (made != null) {
            return made;
        }
        return keys.length == 1 && probes.addAndGet(moreProbes) * PROBE_COST > store.rowLimit() ? buyArray() : NO_ARRAY;
    }

    private synchronized RowsByKey buyArray() {
        RowsByKey made = array;
        if (made == null) {
            CellSource column = index.key().column(0).in(store);
            Extent extent = column.extent(store);
            long span = extent.max() - extent.min();
            long most = Math.min((long) SPARSEST * store.rowLimit(), Limits.ROWS);
            boolean dense = !extent.isEmpty() && span >= 0 && span < most && column.encoding() != Encoding.FLOATING;
            made = dense && allowance.grants(Integer.BYTES * span)
                    ? fill(column, new RowsByKey(extent.min(), new int[(int) span + 1]))
                    : NO_ARRAY;
            array = made;
        }
        return made;
    }

    private RowsByKey fill(CellSource column, RowsByKey byKey) {
        Frame frame = new Frame();
        for (int page = 0; page < store.pageCount(); page++) {
            store.nonNullRows(column, page, frame.mask());
            frame.selectPage(page);
            long[] cells = frame.read(column).cells();
            for (int i = 0; i < frame.size(); i++) {
                byKey.rows[(int) (cells[i] - byKey.low)] = frame.row(i) + 1;
            }
        }
        return byKey;
    }

    @Override
    public Extent extent(int page) {
        boolean mayOverflow = canOverflow()
                && Arrays.stream(keys).anyMatch(key -> key.extent(page).mayOverflow());
        return new Extent(0, store.rowLimit() - 1L, true, mayOverflow);
    }

    @Override
    public boolean isNull(int row) {
        return cell(row) < 0;
    }

    /** Returns -1 where it is null. */
    @Override
    public long cell(int row) {
        if (lastFound == null) {
            return findFor(row);
        }
        Found last = lastFound.get();
        if (last.row != row) {
            last.foreignRow = findFor(row);
            last.row = row;
        }
        return last.foreignRow;
    }

    private int findFor(int row) {
        long[] tuple = new long[keys.length];
        for (int part = 0; part < tuple.length; part++) {
            if (keys[part].isNull(row)) {
                return -1;
            }
            tuple[part] = keys[part].cell(row);
        }
        return find(tuple, NO_ARRAY);
    }

    @Override
    public boolean canOverflow() {
        for (CellSource key : keys) {
            if (key.canOverflow()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean overflows(int row) {
        return Arrays.stream(keys).anyMatch(key -> key.overflows(row));
    }
}
