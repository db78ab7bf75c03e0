package io.colql.internal.index.ordered;

import io.colql.internal.index.MalformedBuildException;
import io.colql.internal.index.Stage;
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
 * Sorts all rows by cutting their leads into ranges. A histogram of fine <b>slices</b> of the lead range is grouped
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

    /** By task: whether its leads ascend. */
    private final Ascent[] ascents;

    private boolean scatterLeads;
    private boolean presorted;
    private Slices slicing = Slices.of(LongArrays.EMPTY_ARRAY, 2);
    private char[] bucketOfSlice = new char[0];
    private int[] bucketStarts = IntArrays.EMPTY_ARRAY;
    private long[] leads = LongArrays.EMPTY_ARRAY;

    /**
     * Plans a sort.
     *
     * @param scatterLeads whether leads travel with their rows, which is faster but takes 8 bytes a row
     * @param spareBytes what may be taken beyond {@link #scratchBytes} if the leads turn out badly skewed
     */
    FullSort(SortOutput output, boolean scatterLeads, long spareBytes) {
        this.output = output;
        this.scatterLeads = scatterLeads;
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

    static long scratchBytes(Store store, boolean scatterLeads) {
        long histograms = (long) tasksFor(store) * slicesFor(store) * Integer.BYTES;
        long bucket = Math.min(store.liveRows(), (long) OVERSIZED * bucketRowsFor(store));
        return histograms
                + bucket * 2 * RadixSort.SCRATCH_PER_ROW
                + (scatterLeads ? (long) store.liveRows() * Long.BYTES : 0);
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
        sample.unstableSort(null);
        slicing = Slices.of(sample.toLongArray(), slices);
    }

    private void count(int task) {
        int[] histogram = new int[slices + 2];
        Ascent ascent = new Ascent();
        forEachPage(task, (page, mask, pageLeads, count) -> {
            ascent.follow(pageLeads, count);
            if (ascent.unbroken && count > 0 && slicing.of(pageLeads[0]) == slicing.of(pageLeads[count - 1])) {
                histogram[slicing.of(pageLeads[0])] += count;
                return;
            }
            for (int i = 0; i < count; i++) {
                histogram[slicing.of(pageLeads[i])]++;
            }
        });
        counts[task] = histogram;
        ascents[task] = ascent;
    }

    private void layOutBuckets() {
        output.allocate();
        presorted = output.keys.leadsDecide() && Ascent.continues(ascents);
        scatterLeads &= !presorted;
        leads = scatterLeads ? new long[output.nonNull] : leads;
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
            for (int page = firstPageOf(task), at = leadsBefore(task); page < firstPageOf(task + 1); page++) {
                output.store.nonNullRows(output.keys.column(0), page, mask);
                at = Masks.positions(mask, Layout.firstRowOf(page), rows, at);
            }
            return;
        }
        forEachPage(task, (page, mask, pageLeads, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            for (int i = 0; i < count; i++) {
                int target = next[bucketOfSlice[slicing.of(pageLeads[i])]]++;
                rows[target] = Layout.firstRowOf(page) + offsets[i];
                if (scatterLeads) {
                    leads[target] = pageLeads[i];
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
            for (int position = from; scatterLeads && position < to; position++) {
                leads[position] = output.keys.lead(output.rows[position]);
            }
        } else if (scatterLeads) {
            output.sort(sorter, ties, leads, output.rows, from, to);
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
                        throw new MalformedBuildException("The build does not hold each live row once, under its lead");
                    }
                }));
    }

    /** The pairs of lead and row must ascend, and their fingerprints must cancel those of the store's own pairs. */
    private void validate(int task) {
        if (presorted) {
            validateInRowOrder(task);
            return;
        }
        int from = SortOutput.share(output.nonNull, task, tasks);
        int to = SortOutput.share(output.nonNull, task + 1, tasks);
        long lead = from == 0 ? Long.MIN_VALUE : leadAt(from - 1);
        int row = from == 0 ? -1 : output.rows[from - 1];
        long sum = 0;
        for (int position = from; position < to; position++) {
            if (!output.keys.leadsDecide() && (position - from) % SortOutput.PREFETCHED_ROWS == 0) {
                prefetch(position, Math.min(position + SortOutput.PREFETCHED_ROWS, to));
            }
            long nextLead = leadAt(position);
            Validation.require(
                    row < 0
                            || output.keys.precedes(
                                    output.keys, lead, row, nextLead, Validation.rowAt(output, position)),
                    position);
            lead = nextLead;
            row = output.rows[position];
            sum += Validation.fingerprint(lead, row);
        }
        fingerprints.addAndGet(sum);
        forEachPage(task, (page, mask, pageLeads, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            long expected = 0;
            for (int i = 0; i < count; i++) {
                expected += Validation.fingerprint(pageLeads[i], Layout.firstRowOf(page) + offsets[i]);
            }
            fingerprints.addAndGet(-expected);
        });
    }

    private void prefetch(int from, int to) {
        for (int position = from; position < to; position++) {
            Validation.rowAt(output, position);
        }
        output.keys.prefetch(output.rows, from, to);
    }

    /** Rows that needed no sort must be those of the pages, in order, so they are checked against the pages alone. */
    private void validateInRowOrder(int task) {
        int[] at = {leadsBefore(task)};
        long[] reached = {at[0] == 0 ? Long.MIN_VALUE : leadAt(at[0] - 1)};
        forEachPage(task, (page, mask, pageLeads, count) -> {
            int[] offsets = Scratch.offsetsOf(mask);
            long lead = reached[0];
            for (int i = 0, position = at[0]; i < count; lead = pageLeads[i++], position++) {
                boolean inPlace = output.rows[position] == Layout.firstRowOf(page) + offsets[i];
                Validation.require(inPlace && lead <= pageLeads[i], position);
            }
            reached[0] = lead;
            at[0] += count;
        });
        Validation.require(at[0] == (task + 1 == tasks ? output.nonNull : leadsBefore(task + 1)), at[0]);
    }

    /** Returns where a task's rows begin in a presorted column. */
    private int leadsBefore(int task) {
        return Arrays.stream(ascents, 0, task).mapToInt(ascent -> ascent.leads).sum();
    }

    private int firstPageOf(int task) {
        return SortOutput.share(output.store.pageCount(), task, tasks);
    }

    private long leadAt(int position) {
        return scatterLeads ? leads[position] : output.keys.lead(Validation.rowAt(output, position));
    }

    private void forEachPage(int task, PageLeads action) {
        Store store = output.store;
        long[] mask = Masks.forPage();
        long[] pageLeads = new long[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
        for (int page = firstPageOf(task), end = firstPageOf(task + 1); page < end; page++) {
            action.accept(page, mask, pageLeads, output.keys.readLeads(store, page, mask, pageLeads));
        }
    }

    /** Notices leads that are in order as they lie, as those of a time or an id often are. They need no sort. */
    private static final class Ascent {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        int leads;
        boolean unbroken = true;

        void follow(long[] next, int count) {
            if (unbroken && count > 0) {
                unbroken = last <= next[0] && RadixSort.isSorted(next, 0, count);
                first = Math.min(first, next[0]);
                last = next[count - 1];
                leads += count;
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

    /** Takes the leads of a page's live rows that are not null. */
    private interface PageLeads {
        void accept(int page, long[] mask, long[] leads, int count);
    }
}
