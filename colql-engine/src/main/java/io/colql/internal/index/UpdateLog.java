package io.colql.internal.index;

import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.CellSet;
import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * The recent updates to an index's key, oldest first: which row, to what lead, in which write. Keeping the leads lets a
 * patched read pass over the log without touching a page. Keeping the write's sequence number lets a finished rebuild
 * cut off what it has covered, in no more than a binary search.
 *
 * <p>This is one version's view: later versions append to the same arrays.
 */
public final class UpdateLog {
    /** A row id, or its complement if the row was set to null. */
    private final int[] rows;

    private final long[] leads;
    private final long[] sequences;
    private final int from;
    private final int to;
    /** Every change by a later write than this one is in the log. */
    private final long completeAfter;

    private UpdateLog(int[] rows, long[] leads, long[] sequences, int from, int to, long completeAfter) {
        this.rows = rows;
        this.leads = leads;
        this.sequences = sequences;
        this.from = from;
        this.to = to;
        this.completeAfter = completeAfter;
    }

    public static UpdateLog startingAfter(long sequence) {
        return new UpdateLog(IntArrays.EMPTY_ARRAY, LongArrays.EMPTY_ARRAY, LongArrays.EMPTY_ARRAY, 0, 0, sequence);
    }

    /** Returns how many different rows the log of a table of this size is sure to hold. */
    public static int limit(int tableRows) {
        return Math.max(Tuning.LEAST_LOGGED_ROWS, tableRows / Tuning.LOGGED_SHARE);
    }

    /** Returns the number of entries. A row may have several. */
    public int size() {
        return to - from;
    }

    public long completeAfter() {
        return completeAfter;
    }

    /** Returns the number of the last write that has an entry, or the lowest long. */
    public long newestSequence() {
        return to == from ? Long.MIN_VALUE : sequences[to - 1];
    }

    /** Returns the entries of later writes than this one. */
    public UpdateLog after(long sequence) {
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
        return low == to ? startingAfter(sequence) : new UpdateLog(rows, leads, sequences, low, to, sequence);
    }

    /** Adds a write of at most {@code limit} rows. If the log overflows, it forgets its oldest entries. */
    public UpdateLog plus(IntList changed, RowKeys current, long sequence, int limit) {
        UpdateLog log = to + changed.size() <= rows.length ? this : withRoomFor(changed.size(), limit);
        int end = log.to;
        for (int i = 0; i < changed.size(); i++, end++) {
            int row = changed.getInt(i);
            log.rows[end] = current.isNull(row) ? ~row : row;
            log.leads[end] = current.isNull(row) ? 0 : current.lead(row);
            log.sequences[end] = sequence;
        }
        return new UpdateLog(log.rows, log.leads, log.sequences, log.from, end, log.completeAfter);
    }

    private UpdateLog withRoomFor(int additions, int limit) {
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
        UpdateLog log =
                new UpdateLog(new int[capacity], new long[capacity], new long[capacity], 0, kept.size(), complete);
        for (int i = 0; i < kept.size(); i++) {
            int entry = kept.getInt(kept.size() - 1 - i);
            log.rows[i] = rows[entry];
            log.leads[i] = leads[entry];
            log.sequences[i] = sequences[entry];
        }
        return log;
    }

    private int rowAt(int entry) {
        return rows[entry] < 0 ? ~rows[entry] : rows[entry];
    }

    /** Adds each row that was, at some point, set to one of these leads, or to null if asked. */
    public void addMatches(CellSet cells, boolean nulls, IntArrayList out) {
        long low = cells.ranges() == 0 ? 0 : cells.first(0);
        long span = cells.ranges() == 0 ? 0 : cells.last(cells.ranges() - 1) - low;
        for (int entry = from; entry < to; entry++) {
            // One comparison that is nearly always false, where two would each be a guess.
            boolean near = leads[entry] - low + Long.MIN_VALUE <= span + Long.MIN_VALUE;
            if (rows[entry] < 0 ? nulls : near && cells.contains(leads[entry])) {
                out.add(rowAt(entry));
            }
        }
    }

    /** Returns the different rows below a limit, ascending. */
    public int[] rowsBelow(int rowLimit) {
        IntArrayList logged = new IntArrayList(size());
        for (int entry = from; entry < to; entry++) {
            if (rowAt(entry) < rowLimit) {
                logged.add(rowAt(entry));
            }
        }
        return RowIds.distinct(logged, rowLimit);
    }

    public long bytes() {
        return rows.length == 0 ? 0 : HeapSize.of(rows) + HeapSize.of(leads) + HeapSize.of(sequences);
    }
}
