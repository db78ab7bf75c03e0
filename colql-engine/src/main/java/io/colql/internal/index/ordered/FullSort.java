package io.colql.internal.index.ordered;

import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowSorter;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sorts all rows by cutting their leads into ranges. A histogram of fine <b>slices</b> of the key range is grouped
 * into <b>buckets</b> that fit the cache; rows are scattered to their buckets, and each bucket is sorted where it
 * lies. The sorted runs are thus in order already, and need no merge.
 */
final class FullSort implements Sorter {

    /** More buckets than this make the scatter miss the cache on every write. */
    private static final int MAX_BUCKETS = 1024;

    private static final int MAX_SLICE_BITS = 15;
    private static final int SAMPLES = 512;
    /** A bucket this many times too large is sorted in place, slowly, unless there is memory to spare. */
    private static final int OVERSIZED = 8;

    private final SortOutput output;

    private final long spareBytes;
    private final int tasks;
    private final int slices;
    private final int bucketRows;
    /** By task: first how many of its rows are in each slice, then where its next row of each bucket goes. */
    private final int[][] counts;

    private final AtomicLong fingerprints = new AtomicLong();

    /** By task: whether its keys ascend. */
    private final Ascent[] ascents;

    private boolean scatterKeys;
    private boolean presorted;
    private long lowKey;
    private long highKey;
    private int shift;
    private char[] bucketOfSlice = new char[0];
    private int[] bucketStarts = IntArrays.EMPTY_ARRAY;
    private long[] keys = LongArrays.EMPTY_ARRAY;

    /**
     * Plans a sort.
     *
     * @param scatterKeys whether keys travel with their rows, which is faster but takes 8 bytes a row
     * @param spareBytes what may be taken beyond {@link #scratchBytes} if the keys turn out badly skewed
     */
    FullSort(SortOutput output, boolean scatterKeys, long spareBytes) {
        this.output = output;
        this.scatterKeys = scatterKeys;
        this.spareBytes = spareBytes;
        this.tasks = tasksFor(output.store);
        this.slices = slicesFor(output.store);
        this.bucketRows = bucketRowsFor(output.store);
        this.counts = new int[tasks][];
        this.ascents = new Ascent[tasks];
    }

    private static int tasksFor(Store store) {
        return Math.max(1, Math.min(Layout.unitsFor(store.rowLimit(), Tuning.SORT_TASK_ROWS), 256));
    }

    private static int slicesFor(Store store) {
        return Math.min(Integer.highestOneBit(Math.max(2, store.liveRows() / 16)), 1 << MAX_SLICE_BITS);
    }

    private static int bucketRowsFor(Store store) {
        return Math.max(Tuning.SORT_BUCKET_ROWS, store.liveRows() / MAX_BUCKETS);
    }

    static long scratchBytes(Store store, boolean scatterKeys) {
        long histograms = (long) tasksFor(store) * slicesFor(store) * Integer.BYTES;
        long bucket = Math.min(store.liveRows(), (long) OVERSIZED * bucketRowsFor(store));
        return histograms
                + bucket * 2 * RadixSort.SCRATCH_PER_ROW
                + (scatterKeys ? (long) store.liveRows() * Long.BYTES : 0);
    }

    @Override
    public List<Stage> sortStages() {
        return List.of(
                Stage.single(Stage.Phase.SORT, this::sample),
                new Stage(Stage.Phase.SORT, tasks, this::count),
                Stage.single(Stage.Phase.SORT, this::layOutBuckets),
                new Stage(Stage.Phase.SORT, tasks, this::scatter),
                new Stage(Stage.Phase.SORT, tasks, this::sortBuckets));
    }

    /** Picks the key range that the slices divide. It leaves out the extremes, which could crowd all else together. */
    private void sample() {
        Store store = output.store;
        LongArrayList sample = new LongArrayList(SAMPLES);
        SplittableRandom random = new SplittableRandom(0);
        for (int i = 0; i < Math.min(SAMPLES, store.rowLimit() / 8); i++) {
            int row = random.nextInt(store.rowLimit());
            if (store.isLive(row) && !output.keys.isNull(row)) {
                sample.add(output.keys.lead(row));
            }
        }
        if (!sample.isEmpty()) {
            sample.unstableSort(null);
            lowKey = sample.getLong(sample.size() / 128);
            highKey = sample.getLong(sample.size() - 1 - sample.size() / 128);
        }
        int keyBits = Long.SIZE - Long.numberOfLeadingZeros(highKey - lowKey);
        shift = Math.max(0, keyBits - Integer.numberOfTrailingZeros(slices));
    }

    /** Keys outside the sampled range have a slice at either end. */
    private int sliceOf(long key) {
        return key < lowKey ? 0 : key > highKey ? slices + 1 : (int) ((key - lowKey) >>> shift) + 1;
    }

    private void count(int task) {
        int[] histogram = new int[slices + 2];
        Ascent ascent = new Ascent();
        forEachPage(task, (page, mask, pageKeys, count) -> {
            ascent.follow(pageKeys, count);
            if (ascent.unbroken && count > 0 && sliceOf(pageKeys[0]) == sliceOf(pageKeys[count - 1])) {
                histogram[sliceOf(pageKeys[0])] += count;
                return;
            }
            for (int i = 0; i < count; i++) {
                histogram[sliceOf(pageKeys[i])]++;
            }
        });
        counts[task] = histogram;
        ascents[task] = ascent;
    }

    private void layOutBuckets() {
        output.allocate();
        presorted = output.keys.leadsDecide() && Ascent.continues(ascents);
        scatterKeys &= !presorted;
        keys = scatterKeys ? new long[output.nonNull] : keys;
        int[] totals = new int[slices + 2];
        for (int[] histogram : counts) {
            Arrays.setAll(totals, slice -> totals[slice] + histogram[slice]);
        }
        bucketOfSlice = new char[totals.length];
        IntArrayList starts = IntArrayList.of(0);
        for (int slice = 0, position = 0; slice < totals.length; position += totals[slice++]) {
            int filled = position - starts.topInt();
            if (filled > 0 && (long) filled + totals[slice] > bucketRows) {
                starts.add(position);
            }
            bucketOfSlice[slice] = (char) (starts.size() - 1);
        }
        // Within a bucket the tasks' rows follow each other, so ties are in row order before the stable sort.
        int[] next = starts.toIntArray();
        for (int task = 0; task < tasks; task++) {
            int[] histogram = counts[task];
            counts[task] = next.clone();
            for (int slice = 0; slice < histogram.length; slice++) {
                next[bucketOfSlice[slice]] += histogram[slice];
            }
        }
        starts.add(output.nonNull);
        bucketStarts = starts.toIntArray();
    }

    private void scatter(int task) {
        int[] next = counts[task];
        int[] rows = output.rows;
        if (presorted) {
            long[] mask = Masks.forPage();
            for (int page = firstPageOf(task), at = keysBefore(task); page < firstPageOf(task + 1); page++) {
                output.store.nonNullRows(output.keys.column(0), page, mask);
                at = Masks.positions(mask, Layout.firstRowOf(page), rows, at);
            }
            return;
        }
        forEachPage(task, (page, mask, pageKeys, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            for (int i = 0; i < count; i++) {
                int target = next[bucketOfSlice[sliceOf(pageKeys[i])]]++;
                rows[target] = Layout.firstRowOf(page) + offsets[i];
                if (scatterKeys) {
                    keys[target] = pageKeys[i];
                }
            }
        });
    }

    private void sortBuckets(int task) {
        RadixSort sorter = new RadixSort();
        RowSorter ties = new RowSorter(output.keys.order());
        int first = SortOutput.share(output.nonNull, task, tasks);
        int end = SortOutput.share(output.nonNull, task + 1, tasks);
        for (int bucket = 0; !presorted && bucket + 1 < bucketStarts.length; bucket++) {
            if (bucketStarts[bucket] >= first && bucketStarts[bucket] < end) {
                sortBucket(sorter, ties, bucketStarts[bucket], bucketStarts[bucket + 1]);
            }
        }
    }

    private void sortBucket(RadixSort sorter, RowSorter ties, int from, int to) {
        long size = (long) to - from;
        if (size > (long) OVERSIZED * bucketRows && size * 2 * RadixSort.SCRATCH_PER_ROW > spareBytes) {
            IntArrays.quickSort(output.rows, from, to, output.keys.order());
            for (int position = from; scatterKeys && position < to; position++) {
                keys[position] = output.keys.lead(output.rows[position]);
            }
        } else if (scatterKeys) {
            output.sort(sorter, ties, keys, output.rows, from, to);
        } else {
            int[] rows = Arrays.copyOfRange(output.rows, from, to);
            long[] gathered = new long[rows.length];
            output.keys.readLeads(rows, rows.length, gathered);
            output.sort(sorter, ties, gathered, rows, 0, rows.length);
            System.arraycopy(rows, 0, output.rows, from, rows.length);
        }
    }

    @Override
    public List<Stage> validationStages() {
        return List.of(
                new Stage(Stage.Phase.VALIDATE, tasks, this::validate), Stage.single(Stage.Phase.VALIDATE, () -> {
                    if (fingerprints.get() != 0) {
                        throw new MalformedBuildException("The build does not hold each live row once, under its key");
                    }
                }));
    }

    /** The pairs of key and row must ascend, and their fingerprints must cancel those of the store's own pairs. */
    private void validate(int task) {
        if (presorted) {
            validateInRowOrder(task);
            return;
        }
        int from = SortOutput.share(output.nonNull, task, tasks);
        int to = SortOutput.share(output.nonNull, task + 1, tasks);
        long key = from == 0 ? Long.MIN_VALUE : keyAt(from - 1);
        int row = from == 0 ? -1 : output.rows[from - 1];
        long sum = 0;
        for (int position = from; position < to; position++) {
            long nextKey = keyAt(position);
            Validation.require(
                    row < 0 || output.keys.precedes(output.keys, key, row, nextKey, Validation.rowAt(output, position)),
                    position);
            key = nextKey;
            row = output.rows[position];
            sum += Validation.fingerprint(key, row);
        }
        fingerprints.addAndGet(sum);
        forEachPage(task, (page, mask, pageKeys, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            long expected = 0;
            for (int i = 0; i < count; i++) {
                expected += Validation.fingerprint(pageKeys[i], Layout.firstRowOf(page) + offsets[i]);
            }
            fingerprints.addAndGet(-expected);
        });
    }

    /** Rows that needed no sort must be those of the pages, in order, so they are checked against the pages alone. */
    private void validateInRowOrder(int task) {
        int[] at = {keysBefore(task)};
        long[] reached = {at[0] == 0 ? Long.MIN_VALUE : keyAt(at[0] - 1)};
        forEachPage(task, (page, mask, pageKeys, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            long key = reached[0];
            for (int i = 0, position = at[0]; i < count; key = pageKeys[i++], position++) {
                boolean inPlace = output.rows[position] == Layout.firstRowOf(page) + offsets[i];
                Validation.require(inPlace && key <= pageKeys[i], position);
            }
            reached[0] = key;
            at[0] += count;
        });
        Validation.require(at[0] == (task + 1 == tasks ? output.nonNull : keysBefore(task + 1)), at[0]);
    }

    /** Returns where a task's rows begin in a presorted column. */
    private int keysBefore(int task) {
        return Arrays.stream(ascents, 0, task).mapToInt(ascent -> ascent.keys).sum();
    }

    private int firstPageOf(int task) {
        return SortOutput.share(output.store.pageCount(), task, tasks);
    }

    private long keyAt(int position) {
        return scatterKeys ? keys[position] : output.keys.lead(Validation.rowAt(output, position));
    }

    private void forEachPage(int task, PageKeys action) {
        Store store = output.store;
        long[] mask = Masks.forPage();
        long[] pageKeys = new long[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
        for (int page = firstPageOf(task), end = firstPageOf(task + 1); page < end; page++) {
            action.accept(page, mask, pageKeys, output.keys.readLeads(store, page, mask, pageKeys));
        }
    }

    /** Notices keys that are in order as they lie, as those of a time or an id often are. They need no sort. */
    private static final class Ascent {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        int keys;
        boolean unbroken = true;

        void follow(long[] next, int count) {
            if (unbroken && count > 0) {
                unbroken = last <= next[0] && RadixSort.isSorted(next, 0, count);
                first = Math.min(first, next[0]);
                last = next[count - 1];
                keys += count;
            }
        }

        static boolean continues(Ascent[] parts) {
            long reached = Long.MIN_VALUE;
            for (Ascent part : parts) {
                if (!part.unbroken || part.first < reached) {
                    return false;
                }
                reached = Math.max(reached, part.last);
            }
            return true;
        }
    }

    /** Takes the keys of a page's live rows that are not null. */
    private interface PageKeys {
        void accept(int page, long[] mask, long[] keys, int count);
    }
}
