package io.colql.internal.index.ordered;

import io.colql.internal.index.Stage;
import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowSorter;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeaps;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts only the rows that moved or arrived since the last build, in chunks, and merges those runs with that build.
 * The runs meet on a heap; the build is copied in the long stretches that lie between their rows.
 */
final class IncrementalSort implements Sorter {

    private final SortOutput output;
    private final OrderedIndex index;
    private final Build last;
    private final int chunks;
    /** A bit for each row of the last build that is deleted or has moved. */
    private long[] gone = LongArrays.EMPTY_ARRAY;
    /** The rows to place and their leads; each chunk becomes a sorted run. */
    private int[] rows = IntArrays.EMPTY_ARRAY;

    private long[] leads = LongArrays.EMPTY_ARRAY;

    IncrementalSort(SortOutput output, OrderedIndex index) {
        this.output = output;
        this.index = index;
        this.last = index.requireBuild();
        this.chunks = Math.max(1, Layout.unitsFor(index.patchSize(output.store), Tuning.SORT_CHUNK_ROWS));
    }

    static long scratchBytes(Store store, OrderedIndex index) {
        int patch = index.patchSize(store);
        return 2L * store.rowLimit() / Byte.SIZE
                + ((long) patch + Math.min(patch, Tuning.SORT_CHUNK_ROWS)) * RadixSort.SCRATCH_PER_ROW;
    }

    @Override
    public List<Stage> sortStages() {
        return List.of(
                Stage.single(Stage.Phase.SORT, this::findChanges),
                new Stage(Stage.Phase.SORT, chunks, this::sortChunk),
                Stage.single(Stage.Phase.MERGE, this::merge));
    }

    private void findChanges() {
        Store store = output.store;
        gone = new long[store.pageCount() * Layout.MASK_WORDS];
        long[] live = Masks.forPage();
        for (int page = 0; page < store.pageCount(); page++) {
            store.liveRows(page, live);
            for (int word = 0; word < live.length; word++) {
                gone[page * live.length + word] = ~live[word];
            }
        }
        IntArrayList placed = new IntArrayList(index.patchSize(store));
        for (int row : index.movedRows(store)) {
            Masks.set(gone, row);
            if (!output.keys.isNull(row)) {
                placed.add(row);
            }
        }
        for (int row = last.rowLimit(); row < store.rowLimit(); row++) {
            if (store.isLive(row) && !output.keys.isNull(row)) {
                placed.add(row);
            }
        }
        rows = placed.toIntArray();
        leads = new long[rows.length];
    }

    private int startOf(int chunk) {
        return SortOutput.share(rows.length, chunk, chunks);
    }

    private void sortChunk(int chunk) {
        for (int i = startOf(chunk); i < startOf(chunk + 1); i++) {
            leads[i] = output.keys.lead(rows[i]);
        }
        output.sort(
                new RadixSort(), new RowSorter(output.keys.order()), leads, rows, startOf(chunk), startOf(chunk + 1));
    }

    private void merge() {
        output.allocate();
        int[] heads = IntStream.range(0, chunks).map(this::startOf).toArray();
        int[] heap = IntStream.range(0, chunks)
                .filter(run -> heads[run] < startOf(run + 1))
                .toArray();
        IntComparator byHead = (a, b) -> a == b
                ? 0
                : output.keys.precedes(output.keys, leads[heads[a]], rows[heads[a]], leads[heads[b]], rows[heads[b]])
                        ? -1
                        : 1;
        int runs = heap.length;
        IntHeaps.makeHeap(heap, runs, byHead);
        int read = 0;
        int written = 0;
        while (runs > 0) {
            int run = heap[0];
            int head = heads[run]++;
            int place = placeOf(leads[head], rows[head], read);
            written = copySurvivors(read, place, written);
            read = place;
            output.rows[written++] = rows[head];
            if (heads[run] == startOf(run + 1)) {
                heap[0] = heap[--runs];
            }
            if (runs > 1) {
                IntHeaps.downHeap(heap, runs, 0, byHead);
            }
        }
        copySurvivors(read, last.nonNull(), written);
    }

    /** Returns the first position of the last build, from a given one, that does not sort before a lead and row. */
    private int placeOf(long lead, int row, int from) {
        int low = from;
        int high = from;
        for (long step = 1; high < last.nonNull() && precedes(high, lead, row); step *= 4) {
            low = high + 1;
            high = (int) Math.min(high + step, last.nonNull());
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (precedes(middle, lead, row)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean precedes(int position, long lead, int row) {
        // The fences on either side settle most comparisons without a visit to a page.
        int fence = position / Build.FENCE_STEP;
        if (last.fences()[fence] > lead) {
            return false;
        }
        if (fence + 1 < last.fences().length && last.fences()[fence + 1] < lead) {
            return true;
        }
        long there = last.leadAt(position);
        return output.keys.precedes(last.keys(), there, last.rows()[position], lead, row);
    }

    private int copySurvivors(int from, int to, int written) {
        int[] source = last.rows();
        int[] target = output.rows;
        for (int position = from; position < to; position++) {
            if (!Masks.get(gone, source[position])) {
                target[written++] = source[position];
            }
        }
        return written;
    }

    @Override
    public List<Stage> validationStages() {
        return List.of(Stage.single(Stage.Phase.VALIDATE, this::validate));
    }

    /**
     * The last build was proved right, so its survivors need only be there in their old order. Every other entry must
     * be a row that was to be placed, once, between neighbours that it belongs between.
     */
    private void validate() {
        long[] unplaced = Masks.withCapacity(output.store.rowLimit());
        for (int row : rows) {
            Masks.set(unplaced, row);
        }
        int[] old = last.rows();
        int read = 0;
        for (int position = 0; position < output.nonNull; position++) {
            while (read < last.nonNull() && Masks.get(gone, old[read])) {
                read++;
            }
            if (read < last.nonNull() && old[read] == output.rows[position]) {
                read++;
            } else {
                int row = Validation.rowAt(output, position);
                Validation.require(
                        Masks.get(unplaced, row) && followsInOrder(position) && followsInOrder(position + 1), position);
                Masks.clear(unplaced, row);
            }
        }
    }

    private boolean followsInOrder(int position) {
        if (position == 0 || position == output.nonNull) {
            return true;
        }
        int before = Validation.rowAt(output, position - 1);
        int row = Validation.rowAt(output, position);
        return output.keys.precedes(output.keys, output.keys.lead(before), before, output.keys.lead(row), row);
    }
}
