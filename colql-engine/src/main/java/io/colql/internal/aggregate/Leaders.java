package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.scan.Batch;
import io.colql.internal.sort.RowOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps each group's first few rows in an order. Their {@link Ranks} settle most comparisons without a look at a row. */
final class Leaders implements Accumulator {
    private static final int NOBODY = -1;

    private final RowOrder order;
    private final Ranks ranker;
    private final int size;

    // Each group's places lie side by side, the worst first.
    private long[] ranks = LongArrays.EMPTY_ARRAY;
    private int[] rows = IntArrays.EMPTY_ARRAY;

    /** Takes an order whose first key can be ranked, and how many rows a group keeps. */
    Leaders(RowOrder order, int size) {
        this.order = order;
        this.ranker = new Ranks(order.keys().get(0));
        this.size = size;
    }

    @Override
    public int groupBytes() {
        return size * (Long.BYTES + Integer.BYTES);
    }

    @Override
    public void grow(int groups) {
        int known = ranks.length;
        ranks = LongArrays.grow(ranks, Math.multiplyExact(groups, size));
        rows = IntArrays.ensureCapacity(rows, ranks.length);
        Arrays.fill(ranks, known, ranks.length, Long.MAX_VALUE);
        Arrays.fill(rows, known, rows.length, NOBODY);
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        int[] numbers = groups == null ? new int[batch.size()] : groups;
        long[] read = ranker.of(batch);
        for (int first = 0; first < batch.size(); first += Long.SIZE) {
            long hopefuls = screen(numbers, read, first, Math.min(first + Long.SIZE, batch.size()));
            for (; hopefuls != 0; hopefuls &= hopefuls - 1) {
                int i = first + Long.numberOfTrailingZeros(hopefuls);
                offer(numbers[i], read[i], batch.row(i));
            }
        }
    }

    /** Returns a bit for each row that reaches its group's worst rank. It has no branch, so its cache misses overlap. */
    private long screen(int[] groups, long[] read, int from, int to) {
        long beaten = -1;
        for (int i = to - 1; i >= from; i--) {
            beaten = beaten << 1 | Numbers.isBelow(ranks[groups[i] * size], read[i]);
        }
        return ~beaten;
    }

    private void offer(int group, long rank, int row) {
        int at = group * size;
        if (beats(rank, row, at)) {
            for (int last = at + size - 1; at < last && beats(rank, row, at + 1); at++) {
                ranks[at] = ranks[at + 1];
                rows[at] = rows[at + 1];
            }
            ranks[at] = rank;
            rows[at] = row;
        }
    }

    private boolean beats(long rank, int row, int place) {
        return rank != ranks[place]
                ? rank < ranks[place]
                : rows[place] == NOBODY || order.compare(row, rows[place]) < 0;
    }

    @Override
    public void absorb(Accumulator other, int[] groups, int count) {
        Leaders twin = (Leaders) other;
        for (int i = 0; i < count; i++) {
            for (int place = groups[i] * size; place < (groups[i] + 1) * size; place++) {
                if (twin.rows[place] != NOBODY) {
                    offer(groups[i], twin.ranks[place], twin.rows[place]);
                }
            }
        }
    }

    /** Returns the rows of all groups, in no order, and ends its use. */
    IntArrayList drain() {
        int count = 0;
        for (int row : rows) {
            rows[count] = row;
            count += ~row >>> 31;
        }
        return IntArrayList.wrap(Arrays.copyOf(rows, count));
    }
}
