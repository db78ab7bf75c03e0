package io.colql.internal.index.unique;

import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.IndexKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import io.colql.internal.util.TupleNumbers;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A unique index: one version's {@link Sequences}, and its view of a {@link KeyTable} of the other keys. It is exact
 * for its store, and leaves out the rows that have a null in their key.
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
    private final IndexKey key;
    private final Sequences sequences;
    private final KeyTable table;
    private final int knownLinks;

    private HashIndex(IndexHandle handle, Sequences sequences, KeyTable table) {
        this.handle = handle;
        this.key = handle.definition().key();
        this.sequences = sequences;
        this.table = table;
        this.knownLinks = table.linkCount();
    }

    /** Indexes the live rows of a store, or fails with {@code DUPLICATE_KEY}. */
    public static HashIndex build(IndexHandle handle, Store store) {
        IndexKey key = handle.definition().key();
        KeyTable table =
                new KeyTable(key, Math.min(entriesFor(key, store) + store.liveRows() / LEAST_SHARE, store.liveRows()));
        Sequences sequences = new Sequences();
        for (PageTuples page = new PageTuples(key, store); page.next(); ) {
            for (int i = 0; i < page.count; i++) {
                if (i % PREFETCHED_KEYS == 0 && sequences.rowOf(page.folded[i]) != page.rows[i]) {
                    table.prefetch(page.folded, i, Math.min(i + PREFETCHED_KEYS, page.count));
                }
                int proposed = sequences.add(page.folded[i], page.rows[i]);
                if (proposed != page.rows[i] || table.mayHold(page.folded[i])) {
                    add(handle, proposed, table, store, page.tuple(i), page.rows[i]);
                }
            }
        }
        return new HashIndex(handle, sequences, table);
    }

    private static int entriesFor(IndexKey key, Store store) {
        Sequences trial = new Sequences();
        int entries = 0;
        for (PageTuples page = new PageTuples(key, store); page.next(); ) {
            for (int i = 0; i < page.count; i++) {
                entries += trial.add(page.folded[i], page.rows[i]) == page.rows[i] ? 0 : 1;
            }
        }
        return entries;
    }

    @Override
    public HashIndex builtFor(Store store, long budgetBytes) {
        return build(handle, store);
    }

    @Override
    public HashIndex afterWrite(Store before, Store after, IntList updated, long sequence) {
        long additions = (long) updated.size() + after.rowLimit() - before.rowLimit();
        if (additions == 0) {
            return this;
        }
        if (table.loadWith(additions) > FULL) {
            return build(handle, after);
        }
        Sequences next = sequences.copy();
        long[] tuple = new long[key.width()];
        for (int i = 0; i < additions; i++) {
            int row = i < updated.size() ? updated.getInt(i) : before.rowLimit() + i - updated.size();
            if (after.isLive(row) && key.read(after, row, tuple)) {
                add(handle, next.add(KeyTable.fold(tuple), row), table, after, tuple, row);
            }
        }
        return new HashIndex(handle, next, table);
    }

    /**
     * Enters a row in the table unless the sequences took it, or fails with {@code DUPLICATE_KEY} if another row holds its key.
     *
     * @param proposed the row that the sequences give for the key
     */
    private static void add(IndexHandle handle, int proposed, KeyTable table, Store store, long[] tuple, int row) {
        IndexKey key = handle.definition().key();

        int holder;
        if (proposed == row) {
            holder = table.findNewest(store, tuple);
        } else {
            holder = key.isHeldBy(store, proposed, tuple) ? proposed : table.add(store, tuple, row);
        }
        if (holder >= 0 && holder != row) {
            throw handle.definition().duplicate(store, row);
        }
    }

    /** Returns the live row with this key in the store that this index belongs to, or -1. */
    public int find(Store store, long[] tuple) {
        int proposed = sequences.rowOf(KeyTable.fold(tuple));
        return key.isHeldBy(store, proposed, tuple) ? proposed : table.find(store, tuple, knownLinks);
    }

    /** Writes what {@link #find} gives for each of {@code count} keys, which are given part by part. */
    public void findAll(Store store, long[][] keys, int count, long[] rows) {
        long[] tuple = new long[keys.length];
        for (int from = 0; from < count; from += PREFETCHED_KEYS) {
            int to = Math.min(count, from + PREFETCHED_KEYS);
            for (int i = from; i < to; i++) {
                rows[i] = KeyTable.fold(TupleNumbers.tupleAt(keys, i, tuple));
            }
            if (!key.isHeldBy(store, sequences.rowOf(rows[to - 1]), tuple)) {
                table.prefetch(rows, from, to);
            }
            for (int i = from; i < to; i++) {
                rows[i] = find(store, TupleNumbers.tupleAt(keys, i, tuple));
            }
        }
    }

    /** Returns the live row whose key has a caller's values, one for each part, or -1. */
    public int findValues(Store store, @Nullable Object[] values) {
        long[] tuple = new long[values.length];
        boolean possible = true;
        for (int part = 0; part < tuple.length; part++) {
            StoredColumn column = key.column(part);
            CellSet cells =
                    column.codec().equalTo(column.in(store), column.codec().literal(column.toStored(values[part])));
            possible &= cells.ranges() > 0;
            // Only zero has two cells, and its key is the later one.
            tuple[part] = possible ? cells.last(0) : 0;
        }
        return possible ? find(store, tuple) : -1;
    }

    @Override
    public @Nullable Access search(List<Filter> conjuncts, Store store) {
        return HashProbes.of(this, conjuncts, store);
    }

    @Override
    public boolean isCrowded() {
        return table.loadWith(0) > CROWDED;
    }

    @Override
    public void commit() {
        table.commit();
    }

    @Override
    public void rollBack() {
        table.rollBack();
    }

    @Override
    public IndexHandle handle() {
        return handle;
    }

    @Override
    public long bytes() {
        return sequences.bytes() + table.bytes();
    }

    @Override
    public long bytesNotIn(Index later) {
        HashIndex next = (HashIndex) later;
        return (sequences == next.sequences ? 0 : sequences.bytes()) + (table == next.table ? 0 : table.bytes());
    }
}
