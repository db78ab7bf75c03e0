package io.colql.internal.index;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Messages;
import it.unimi.dsi.fastutil.ints.IntList;

/** A unique index: one version's view of a {@link KeyTable}. It is exact for its store, and leaves nulls out. */
public final class HashIndex implements Index {
    /** Past this load, the table is replaced between writes, so that a write that fails cannot waste the work. */
    private static final double CROWDED = 0.75;
    /** A write that would pass this load replaces the table itself. */
    private static final double FULL = 0.85;

    /** Few enough that their slots' memory pages are all still mapped in the processor when they are added. */
    private static final int PREFETCHED_KEYS = 256;

    private final IndexHandle handle;
    private final KeyTable table;
    private final int knownLinks;

    private HashIndex(IndexHandle handle, KeyTable table) {
        this.handle = handle;
        this.table = table;
        this.knownLinks = table.linkCount();
    }

    /** Indexes the live rows of a store, or fails with {@code DUPLICATE_KEY}. */
    public static HashIndex build(IndexHandle handle, Store store, Codec codec) {
        KeyTable table = new KeyTable(store.liveRows());
        ColumnData column = store.column(handle.definition().column());
        long[] valued = Masks.forPage();
        int[] rows = new int[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
        long[] keys = new long[rows.length];
        for (int page = 0; page < store.pageCount(); page++) {
            store.valuedRows(column, page, valued);
            int count = column.readKeys(page, valued, keys);
            Masks.positions(valued, Layout.firstRowOf(page), rows, 0);
            for (int i = 0; i < count; i++) {
                if (i % PREFETCHED_KEYS == 0) {
                    table.prefetch(keys, i, Math.min(i + PREFETCHED_KEYS, count));
                }
                if (table.add(store, column, keys[i], rows[i]) >= 0) {
                    throw duplicate(codec, column, rows[i]);
                }
            }
        }
        return new HashIndex(handle, table);
    }

    /** Returns the index for the store that a write made, or fails with {@code DUPLICATE_KEY}. */
    public HashIndex afterWrite(Store before, Store after, IntList changed, Codec codec) {
        long additions = (long) changed.size() + after.rowLimit() - before.rowLimit();
        if (additions == 0) {
            return this;
        }
        if (table.loadWith(additions) > FULL) {
            return build(handle, after, codec);
        }
        for (int i = 0; i < changed.size(); i++) {
            add(after, changed.getInt(i), codec);
        }
        for (int row = before.rowLimit(); row < after.rowLimit(); row++) {
            add(after, row, codec);
        }
        return new HashIndex(handle, table);
    }

    private void add(Store store, int row, Codec codec) {
        ColumnData column = store.column(column());
        if (!column.isNull(row) && table.add(store, column, column.key(row), row) >= 0) {
            throw duplicate(codec, column, row);
        }
    }

    private static ColqlException duplicate(Codec codec, ColumnData column, int row) {
        String key = Messages.describe(codec.read(column, row));
        return codec.failure(ErrorCode.DUPLICATE_KEY, "expected a unique value, got a second row with " + key);
    }

    /** Returns the live row with this key in the store that this index belongs to, or -1. */
    public int find(Store store, long key) {
        return table.find(store, store.column(column()), key, knownLinks);
    }

    /** Returns whether the writer should build the index anew. */
    public boolean isCrowded() {
        return table.loadWith(0) > CROWDED;
    }

    public Journaled shared() {
        return table;
    }

    @Override
    public IndexHandle handle() {
        return handle;
    }

    @Override
    public long bytes() {
        return table.bytes();
    }
}
