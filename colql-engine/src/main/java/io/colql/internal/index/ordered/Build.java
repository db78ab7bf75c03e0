package io.colql.internal.index.ordered;

import io.colql.internal.index.IndexBuild;
import io.colql.internal.index.RowKeys;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of one store, ordered by key and then row id, with nulls last. It keeps the columns that it was made
 * from, so it can be searched however the table has changed since.
 *
 * @param rows the row ids, which are its <b>entries</b>
 * @param nonNull how many of them are not null
 * @param fences the lead at every {@link #FENCE_STEP}th position, so that most of a search touches no page
 * @param starts the rest of a search, if the leads are dense
 * @param postings for a collection, whose rows are listed under each element instead, where the lists are
 * @param deadRuns a cache, and the only part that changes
 * @param rowLimit the store's row limit: later rows were appended since
 * @param deletedRows the store's deleted rows, which are not in the build
 */
public record Build(
        int[] rows,
        int nonNull,
        long[] fences,
        @Nullable KeyStarts starts,
        @Nullable Postings postings,
        RowKeys keys,
        DeadRuns deadRuns,
        int rowLimit,
        int deletedRows)
        implements IndexBuild {
    static final int FENCE_STEP = Tuning.FENCE_STEP;

    private static final int SEARCHES_AT_ONCE = 32;

    /** Returns a build that takes over rows already in order. */
    static Build adopt(int[] rows, int nonNull, RowKeys keys, Store store) {
        long[] fences = new long[Layout.unitsFor(nonNull, FENCE_STEP)];
        Arrays.setAll(fences, fence -> keys.lead(rows[fence * FENCE_STEP]));
        KeyStarts starts =
                nonNull == 0 ? null : KeyStarts.of(store, keys, nonNull, fences[0], keys.lead(rows[nonNull - 1]));
        return new Build(
                rows, nonNull, fences, starts, null, keys, new DeadRuns(), store.rowLimit(), store.deletedRows());
    }

    long leadAt(int position) {
        return keys.lead(rows[position]);
    }

    /** Returns the last fence whose lead is below this one, or -1. */
    int fenceBelow(long lead) {
        if (fences.length == 0 || fences[0] >= lead) {
            return -1;
        }
        int fence = 0;
        for (int size = fences.length; size > 1; size -= size / 2) {
            fence += (size / 2) & FenceSearch.isBelow(fences[fence + size / 2], lead);
        }
        return fence;
    }

    /** Returns the first position whose lead is at least this, or {@link #nonNull()}. */
    int firstAtLeast(long lead) {
        return starts == null ? FenceSearch.firstAtLeast(this, lead)[0] : starts.firstAtLeast(this, lead);
    }

    /** Returns where the entries with leads from {@code first} to {@code last} start and end. */
    int[] positionsOf(long first, long last) {
        if (last == Long.MAX_VALUE) {
            return new int[] {first == Long.MIN_VALUE ? 0 : firstAtLeast(first), nonNull};
        }
        return starts == null
                ? FenceSearch.firstAtLeast(this, first, last + 1)
                : new int[] {firstAtLeast(first), firstAtLeast(last + 1)};
    }

    /** Adds where the entries of each of a set's ranges start and end. It suits many ranges of a few entries each. */
    void addPositionsOf(CellSet leads, IntArrayList out) {
        for (int from = 0; from < leads.ranges(); from += SEARCHES_AT_ONCE) {
            long[] firsts = new long[Math.min(SEARCHES_AT_ONCE, leads.ranges() - from)];
            for (int i = 0; i < firsts.length; i++) {
                firsts[i] = leads.first(from + i);
            }
            int[] begins = FenceSearch.firstAtLeast(this, firsts);
            for (int i = 0; i < begins.length; i++) {
                out.add(begins[i]);
                out.add(firstAbove(begins[i], leads.last(from + i)));
            }
        }
    }

    /** Returns the first position from one on whose lead is above this, by steps that double. */
    private int firstAbove(int from, long lead) {
        long step = 1;
        while (from + step <= nonNull && leadAt((int) (from + step - 1)) <= lead) {
            from += (int) step;
            step *= 2;
        }
        return firstWhere(from, (int) Math.min(from + step - 1, nonNull), row -> keys.lead(row) > lead);
    }

    /** Returns the first position in a range whose row passes a test that all later ones pass too, or the end. */
    int firstWhere(int from, int to, IntPredicate test) {
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (test.test(rows[middle])) {
                to = middle;
            } else {
                from = middle + 1;
            }
        }
        return from;
    }

    /** Returns where the nulls of a part begin, in a range of entries that agree on the parts before it. */
    int firstNull(int part, int from, int to) {
        return part == 0 ? nonNull : firstWhere(from, to, keys.column(part)::isNull);
    }

    /** Returns about the most that a build of so many rows takes. */
    static long mostBytes(long rows) {
        return rows * Integer.BYTES + rows / FENCE_STEP * Long.BYTES + rows / KeyStarts.LEAST_ROWS;
    }

    @Override
    public long bytes() {
        return HeapSize.of(rows)
                + HeapSize.of(fences)
                + (starts == null ? 0 : starts.bytes())
                + (postings == null ? 0 : postings.bytes())
                + deadRuns.bytes();
    }
}
