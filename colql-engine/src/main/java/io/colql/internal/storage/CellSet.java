package io.colql.internal.storage;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;

/** A set of cells, as ascending ranges that neither overlap nor touch. Every comparison comes down to one. */
public final class CellSet {
    public static final CellSet NONE = new CellSet(new long[0]);
    public static final CellSet ALL = range(Long.MIN_VALUE, Long.MAX_VALUE);

    /** The first and last cell of each range. */
    private final long[] bounds;

    private CellSet(long[] bounds) {
        this.bounds = bounds;
    }

    /** Returns the cells from {@code first} to {@code last}; none if they are out of order. */
    public static CellSet range(long first, long last) {
        return first > last ? NONE : new CellSet(new long[] {first, last});
    }

    /** Returns the set of the first {@code count} cells, which it sorts. */
    public static CellSet of(long[] cells, int count) {
        Arrays.sort(cells, 0, count);
        long[] bounds = new long[2 * count];
        int size = 0;
        for (int i = 0; i < count; i++) {
            if (i == 0 || (cells[i] != cells[i - 1] && cells[i] - 1 != cells[i - 1])) {
                bounds[size] = cells[i];
                size += 2;
            }
            bounds[size - 1] = cells[i];
        }
        return new CellSet(size == bounds.length ? bounds : Arrays.copyOf(bounds, size));
    }

    public static CellSet union(List<CellSet> sets) {
        Builder union = new Builder();
        sets.forEach(union::add);
        return union.build();
    }

    public static CellSet intersection(List<CellSet> sets) {
        if (sets.size() == 2 && sets.get(0).ranges() == 1 && sets.get(1).ranges() == 1) {
            CellSet a = sets.get(0);
            CellSet b = sets.get(1);
            return range(Math.max(a.first(0), b.first(0)), Math.min(a.last(0), b.last(0)));
        }
        return union(sets.stream().map(CellSet::complement).toList()).complement();
    }

    public CellSet complement() {
        LongArrayList gaps = new LongArrayList(bounds.length + 2);
        long next = Long.MIN_VALUE;
        for (int range = 0; range < ranges(); range++) {
            if (first(range) > next) {
                gaps.add(next);
                gaps.add(first(range) - 1);
            }
            if (last(range) == Long.MAX_VALUE) {
                return new CellSet(gaps.toLongArray());
            }
            next = last(range) + 1;
        }
        gaps.add(next);
        gaps.add(Long.MAX_VALUE);
        return new CellSet(gaps.toLongArray());
    }

    public int ranges() {
        return bounds.length / 2;
    }

    public long first(int range) {
        return bounds[2 * range];
    }

    public long last(int range) {
        return bounds[2 * range + 1];
    }

    /** Returns how many cells a set has that was made from a list of them. */
    public long size() {
        long size = 0;
        for (int range = 0; range < ranges(); range++) {
            size += last(range) - first(range) + 1;
        }
        return size;
    }

    /** Returns the first range that ends at or after a cell, or {@link #ranges()}. */
    public int rangeReaching(long cell) {
        int low = 0;
        int high = ranges();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (last(middle) < cell) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public boolean contains(long cell) {
        return intersects(cell, cell);
    }

    public boolean intersects(long first, long last) {
        int range = rangeReaching(first);
        return first <= last && range < ranges() && first(range) <= last;
    }

    /** Returns whether it has every cell from {@code first} to {@code last}. */
    public boolean covers(long first, long last) {
        int range = rangeReaching(last);
        return range < ranges() && first(range) <= first;
    }

    /** Collects the union of any number of sets, with one sort at the end. */
    public static final class Builder {
        private final LongArrayList firsts = new LongArrayList();
        private final LongArrayList lasts = new LongArrayList();

        public void add(CellSet set) {
            for (int range = 0; range < set.ranges(); range++) {
                firsts.add(set.first(range));
                lasts.add(set.last(range));
            }
        }

        public CellSet build() {
            // Which end belonged to which start does not matter to a union, so the two sort apart.
            long[] starts = firsts.elements();
            long[] ends = lasts.elements();
            int size = firsts.size();
            Arrays.sort(starts, 0, size);
            Arrays.sort(ends, 0, size);
            long[] bounds = new long[2 * size];
            int count = 0;
            for (int i = 0; i < size; i++) {
                bounds[count++] = starts[i];
                while (i + 1 < size && (starts[i + 1] <= ends[i] || starts[i + 1] - 1 == ends[i])) {
                    i++;
                }
                bounds[count++] = ends[i];
            }
            return new CellSet(count == bounds.length ? bounds : Arrays.copyOf(bounds, count));
        }
    }
}
