package io.colql.internal.sort;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A stable sort of rows by their keys. Each pass splits a stretch by the top bits of its own key range into about as
 * many buckets as it has rows, so one pass is usually enough and skewed keys only cost another. It keeps its scratch
 * space between calls, and belongs to one thread.
 */
public final class RadixSort {
    /** The scratch space that each row of the longest stretch takes. */
    public static final int SCRATCH_PER_ROW = Long.BYTES + Integer.BYTES;

    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_BITS = 15;
    /** A stretch too long for the cache scatters faster to fewer places. */
    private static final int CACHED_ROWS = 1 << 18;

    private static final int UNCACHED_BITS = 10;

    private final List<int[]> countsByDepth = new ArrayList<>();
    private long[] spareKeys = LongArrays.EMPTY_ARRAY;
    private int[] spareRows = IntArrays.EMPTY_ARRAY;

    public void sort(long[] keys, int[] rows, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(keys, rows, from, to);
        } else {
            split(keys, rows, from, to, 0);
        }
    }

    private void split(long[] keys, int[] rows, int from, int to, int depth) {
        if (isSorted(keys, from, to)) {
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, keys[i]);
            max = Math.max(max, keys[i]);
        }
        int size = to - from;
        int bits = size > CACHED_ROWS ? UNCACHED_BITS : Math.min(MAX_BITS, 33 - Integer.numberOfLeadingZeros(size));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
        int buckets = (int) ((max - min) >>> shift) + 1;
        int[] ends = counts(depth, buckets);
        int largest = scatter(keys, rows, from, to, min, shift, ends, buckets);
        if (shift == 0) {
            return;
        }
        if (largest > INSERTION_LIMIT) {
            for (int bucket = 0, start = 0; bucket < buckets; start = ends[bucket++]) {
                if (ends[bucket] - start > INSERTION_LIMIT) {
                    split(keys, rows, from + start, from + ends[bucket], depth + 1);
                }
            }
        }
        // No row is now further from its place than a small bucket is long.
        insertionSort(keys, rows, from, to);
    }

    /** Groups the rows by bucket, leaves each bucket's end in {@code ends}, and returns the largest bucket's size. */
    private int scatter(long[] keys, int[] rows, int from, int to, long min, int shift, int[] ends, int buckets) {
        int size = to - from;
        if (spareKeys.length < size) {
            spareKeys = new long[size + size / 16];
            spareRows = new int[spareKeys.length];
        }
        long[] sourceKeys = spareKeys;
        int[] sourceRows = spareRows;
        System.arraycopy(keys, from, sourceKeys, 0, size);
        System.arraycopy(rows, from, sourceRows, 0, size);
        for (int i = 0; i < size; i++) {
            ends[(int) ((sourceKeys[i] - min) >>> shift)]++;
        }
        int largest = 0;
        for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
            int count = ends[bucket];
            largest = Math.max(largest, count);
            ends[bucket] = start;
            start += count;
        }
        for (int i = 0; i < size; i++) {
            int target = from + ends[(int) ((sourceKeys[i] - min) >>> shift)]++;
            keys[target] = sourceKeys[i];
            rows[target] = sourceRows[i];
        }
        return largest;
    }

    private int[] counts(int depth, int buckets) {
        if (depth == countsByDepth.size()) {
            countsByDepth.add(IntArrays.EMPTY_ARRAY);
        }
        int[] counts = IntArrays.grow(countsByDepth.get(depth), buckets, 0);
        countsByDepth.set(depth, counts);
        Arrays.fill(counts, 0, buckets, 0);
        return counts;
    }

    public static boolean isSorted(long[] keys, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (keys[i - 1] > keys[i]) {
                return false;
            }
        }
        return true;
    }

    private static void insertionSort(long[] keys, int[] rows, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long key = keys[i];
            if (keys[i - 1] > key) {
                int row = rows[i];
                int at = i;
                do {
                    keys[at] = keys[at - 1];
                    rows[at] = rows[at - 1];
                } while (--at > from && keys[at - 1] > key);
                keys[at] = key;
                rows[at] = row;
            }
        }
    }
}
