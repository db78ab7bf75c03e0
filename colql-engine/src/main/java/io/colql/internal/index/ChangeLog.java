package io.colql.internal.index;

import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * The recent updates to one column, oldest first: which row, to what key, in which write. Keeping the keys lets a
 * patched read pass over the log without touching a page. Keeping the write's sequence number lets a finished rebuild
 * cut off what it has covered, in no more than a binary search.
 *
 * <p>This is one version's view: later versions append to the same arrays.
 */
public final class ChangeLog {
    /** A row id, or its complement if the row was set to null. */
    private final int[] rows;

    private final long[] keys;
    private final long[] sequences;
    private final int from;
    private final int to;
    /** Every change by a later write than this one is in the log. */
    private final long completeAfter;

    private ChangeLog(int[] rows, long[] keys, long[] sequences, int from, int to, long completeAfter) {
        this.rows = rows;
        this.keys = keys;
        this.sequences = sequences;
        this.from = from;
        this.to = to;
        this.completeAfter = completeAfter;
    }

    static ChangeLog startingAfter(long sequence) {
        return new ChangeLog(IntArrays.EMPTY_ARRAY, LongArrays.EMPTY_ARRAY, LongArrays.EMPTY_ARRAY, 0, 0, sequence);
    }

    /** Returns how many different rows the log of a table of this size is sure to hold. */
    public static int limit(int tableRows) {
        return Layout.TINY ? Math.max(8, tableRows / 16) : Math.max(256, tableRows / 64);
    }

    /** Returns the number of entries. A row may have several. */
    public int size() {
        return to - from;
    }

    long completeAfter() {
        return completeAfter;
    }

    /** Returns the entries of later writes than this one. */
    ChangeLog after(long sequence) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sequences[middle] <= sequence) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == to ? startingAfter(sequence) : new ChangeLog(rows, keys, sequences, low, to, sequence);
    }

    /** Adds a write of at most {@code limit} rows. If the log overflows, it forgets its oldest entries. */
    ChangeLog plus(IntList changed, ColumnData column, long sequence, int limit) {
        ChangeLog log = to + changed.size() <= rows.length ? this : withRoomFor(changed.size(), limit);
        int end = log.to;
        for (int i = 0; i < changed.size(); i++, end++) {
            int row = changed.getInt(i);
            log.rows[end] = column.isNull(row) ? ~row : row;
            log.keys[end] = column.key(row);
            log.sequences[end] = sequence;
        }
        return new ChangeLog(log.rows, log.keys, log.sequences, log.from, end, log.completeAfter);
    }

    private ChangeLog withRoomFor(int additions, int limit) {
        // Only a log at its limit is worth searching for entries that newer ones have replaced.
        IntOpenHashSet seen = size() + additions > limit ? new IntOpenHashSet(size()) : null;
        IntArrayList kept = new IntArrayList(size());
        long complete = completeAfter;
        for (int entry = to - 1; entry >= from; entry--) {
            if (seen == null || seen.add(rowAt(entry))) {
                if (kept.size() == limit) {
                    complete = sequences[entry];
                    break;
                }
                kept.add(entry);
            }
        }
        int needed = kept.size() + additions;
        int capacity = needed + Math.min(needed + 8, limit / 2);
        ChangeLog log =
                new ChangeLog(new int[capacity], new long[capacity], new long[capacity], 0, kept.size(), complete);
        for (int i = 0; i < kept.size(); i++) {
            int entry = kept.getInt(kept.size() - 1 - i);
            log.rows[i] = rows[entry];
            log.keys[i] = keys[entry];
            log.sequences[i] = sequences[entry];
        }
        return log;
    }

    private int rowAt(int entry) {
        return rows[entry] < 0 ? ~rows[entry] : rows[entry];
    }

    /** Adds each row that was, at some point, set to one of these keys, or to null if asked. */
    public void addMatches(CellSet cells, boolean nulls, IntArrayList out) {
        long low = cells.ranges() == 0 ? 0 : cells.first(0);
        long span = cells.ranges() == 0 ? 0 : cells.last(cells.ranges() - 1) - low;
        for (int entry = from; entry < to; entry++) {
            // One comparison that is nearly always false, where two would each be a guess.
            boolean near = keys[entry] - low + Long.MIN_VALUE <= span + Long.MIN_VALUE;
            if (rows[entry] < 0 ? nulls : near && cells.contains(keys[entry])) {
                out.add(rowAt(entry));
            }
        }
    }

    /** Returns the different rows below a limit, ascending. */
    int[] rowsBelow(int rowLimit) {
        IntArrayList logged = new IntArrayList(size());
        for (int entry = from; entry < to; entry++) {
            if (rowAt(entry) < rowLimit) {
                logged.add(rowAt(entry));
            }
        }
        return RowIds.distinct(logged, rowLimit);
    }

    long bytes() {
        return rows.length == 0 ? 0 : HeapSize.of(rows) + HeapSize.of(keys) + HeapSize.of(sequences);
    }
}
