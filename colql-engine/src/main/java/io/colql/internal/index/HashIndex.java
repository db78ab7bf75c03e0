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

/**
 * A unique index: one version's {@link Sequences}, and its view of a {@link KeyTable} of the other keys. It is exact
 * for its store, and leaves nulls out.
 */
public final class HashIndex implements Index {
    /** Past this load, the table is replaced between writes, so that a write that fails cannot waste the work. */
    private static final double CROWDED = 0.75;
    /** A write that would pass this load replaces the table itself. */
    private static final double FULL = 0.85;

    /** Replacing the table reads every row, so it has room for at least one in this many, and is seldom replaced. */
    private static final int LEAST_SHARE = 32;

    /** Few enough that their slots' memory pages are all still mapped in the processor when they are added. */
    private static final int PREFETCHED_KEYS = 256;

    private final IndexHandle handle;
    private final Sequences sequences;
    private final KeyTable table;
    private final int knownLinks;

    private HashIndex(IndexHandle handle, Sequences sequences, KeyTable table) {
        this.handle = handle;
        this.sequences = sequences;
        this.table = table;
        this.knownLinks = table.linkCount();
    }

    /** Indexes the live rows of a store, or fails with {@code DUPLICATE_KEY}. */
    public static HashIndex build(IndexHandle handle, Store store, Codec codec) {
        ColumnData column = store.column(handle.definition().column());
        KeyTable table =
                new KeyTable(Math.min(entriesFor(store, column) + store.liveRows() / LEAST_SHARE, store.liveRows()));
        Sequences sequences = new Sequences();
        for (PageKeys page = new PageKeys(store, column); page.next(); ) {
            for (int i = 0; i < page.count; i++) {
                if (i % PREFETCHED_KEYS == 0 && sequences.rowOf(page.keys[i]) != page.rows[i]) {
                    table.prefetch(page.keys, i, Math.min(i + PREFETCHED_KEYS, page.count));
                }
                if (!add(sequences, table, store, column, page.keys[i], page.rows[i])) {
                    throw duplicate(codec, column, page.rows[i]);
                }
            }
        }
        return new HashIndex(handle, sequences, table);
    }

    private static int entriesFor(Store store, ColumnData column) {
        Sequences trial = new Sequences();
        int entries = 0;
        for (PageKeys page = new PageKeys(store, column); page.next(); ) {
            for (int i = 0; i < page.count; i++) {
                entries += trial.add(page.keys[i], page.rows[i]) == page.rows[i] ? 0 : 1;
            }
        }
        return entries;
    }

    /** Returns the index for the store that a write made, or fails with {@code DUPLICATE_KEY}. */
    public HashIndex afterWrite(Store before, Store after, IntList changed, Codec codec) {
        int appended = after.rowLimit() - before.rowLimit();
        long additions = (long) changed.size() + appended;
        if (additions == 0) {
            return this;
        }
        if (table.loadWith(additions) > FULL) {
            return build(handle, after, codec);
        }
        ColumnData column = after.column(column());
        Sequences next = sequences.copy();
        for (int i = 0; i < additions; i++) {
            int row = i < changed.size() ? changed.getInt(i) : before.rowLimit() + i - changed.size();
            if (!column.isNull(row) && !add(next, table, after, column, column.key(row), row)) {
                throw duplicate(codec, column, row);
            }
        }
        return new HashIndex(handle, next, table);
    }

    /** Enters a row under its key, or returns false if another row holds that key. */
    private static boolean add(Sequences sequences, KeyTable table, Store store, ColumnData column, long key, int row) {
        int proposed = sequences.add(key, row);
        if (proposed == row) {
            int holder = table.findNewest(store, column, key);
            return holder < 0 || holder == row;
        }
        return !KeyTable.holds(store, column, proposed, key) && table.add(store, column, key, row) < 0;
    }

    private static ColqlException duplicate(Codec codec, ColumnData column, int row) {
        String key = Messages.describe(codec.read(column, row));
        return codec.failure(ErrorCode.DUPLICATE_KEY, "expected a unique value, got a second row with " + key);
    }

    /** Returns the live row with this key in the store that this index belongs to, or -1. */
    public int find(Store store, long key) {
        ColumnData column = store.column(column());
        int proposed = sequences.rowOf(key);
        return KeyTable.holds(store, column, proposed, key) ? proposed : table.find(store, column, key, knownLinks);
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
        return sequences.bytes() + table.bytes();
    }

    /** A column's live rows that are not null, with their keys, a page at a time. */
    private static final class PageKeys {
        private final Store store;
        private final ColumnData column;
        private final long[] valued = Masks.forPage();
        private final int[] rows;
        private final long[] keys;
        private int page = -1;
        private int count;

        PageKeys(Store store, ColumnData column) {
            this.store = store;
            this.column = column;
            this.rows = new int[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
            this.keys = new long[rows.length];
        }

        boolean next() {
            if (++page == store.pageCount()) {
                return false;
            }
            store.valuedRows(column, page, valued);
            count = column.readKeys(page, valued, keys);
            Masks.positions(valued, Layout.firstRowOf(page), rows, 0);
            return true;
        }
    }
}
