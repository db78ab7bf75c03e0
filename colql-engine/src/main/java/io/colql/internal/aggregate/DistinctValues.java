package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.Hashing;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts different values of any range. It lists their hashes, which never collide, and counts each list through a
 * table. Where groups are few, each has several lists, picked by hash, so that a table fits the cache.
 */
final class DistinctValues extends ValueAccumulator {
    private final int listBits;
    private final ValueLists hashes;

    /** What was listed last under each of some slots, which keeps most repeats of frequent values out of the lists. */
    private final long[] recentHashes;

    private final int[] recentLists;

    private long[] newHashes = LongArrays.EMPTY_ARRAY;
    private int[] newLists = IntArrays.EMPTY_ARRAY;

    /** Each group has two to the power of {@code listBits} lists. */
    DistinctValues(CellSource column, int listBits, long expectedRows, IntConsumer roomCheck) {
        super(column);
        this.hashes = new ValueLists(roomCheck);
        this.listBits = listBits;
        this.recentHashes = new long[Integer.highestOneBit((int) Math.min(expectedRows / 16 + 1, Layout.PAGE_ROWS))];
        this.recentLists = new int[recentHashes.length];
        Arrays.fill(recentLists, -1);
    }

    @Override
    void add(long[] cells, int count) {
        list(cells, null, count);
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        list(cells, groups, count);
    }

    private void list(long[] cells, int @Nullable [] groups, int count) {
        newHashes = LongArrays.grow(newHashes, count, 0);
        newLists = IntArrays.grow(newLists, count, 0);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long hash = Hashing.of(column.keyOf(cells[i]));
            int list = (groups == null ? 0 : groups[i] << listBits) + Hashing.slot(hash, 1 << listBits);
            int slot = ((int) hash + list) & (recentHashes.length - 1);
            int isNew = Numbers.isNotZero((recentHashes[slot] ^ hash) | (recentLists[slot] ^ list));
            recentHashes[slot] = newHashes[kept] = hash;
            recentLists[slot] = newLists[kept] = list;
            kept += isNew;
        }
        hashes.add(newHashes, newLists, kept);
    }

    @Override
    void absorbValues(ValueAccumulator twin, int[] groups, int count) {
        hashes.takeOver(((DistinctValues) twin).hashes);
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        ValueLists.Laid lists = hashes.layOut(capacity << listBits, groups.threads());
        int[] counts = new int[lists.count()];
        lists.forEach(groups.threads(), () -> {
            Counter counter = new Counter();
            return list -> counts[list] = counter.count(lists.values(), lists.starts()[list], lists.starts()[list + 1]);
        });
        for (int i = 0; i < groups.size(); i++) {
            long count = 0;
            for (int list = 0; list < 1 << listBits; list++) {
                count += counts[(groups.numbers()[i] << listBits) + list];
            }
            out.set(i, count);
        }
    }

    private static final class Counter {
        private static final int LARGEST_TABLE = 1 << 30;

        /** Each slot has a hash, or 0. */
        private long[] table = LongArrays.EMPTY_ARRAY;

        int count(long[] hashes, int from, int to) {
            if (to - from < 2) {
                return to - from;
            }
            int size = (int) Math.min(HashCommon.nextPowerOfTwo(3L * (to - from)), LARGEST_TABLE);
            table = LongArrays.ensureCapacity(table, size, 0);
            long[] slots = table;
            Arrays.fill(slots, 0, size, 0);
            int count = 0;
            boolean hasZero = false;
            for (int i = from; i < to; i++) {
                long hash = hashes[i];
                int slot = (int) hash & (size - 1);
                // A free slot and one with this hash take the same branch, since the processor could not predict which
                // it is.
                while ((Numbers.isNotZero(slots[slot]) & Numbers.isNotZero(slots[slot] ^ hash)) != 0) {
                    slot = (slot + 1) & (size - 1);
                }
                count += Numbers.isNotZero(slots[slot] ^ hash);
                slots[slot] = hash;
                hasZero |= hash == 0;
            }
            return hasZero ? count + 1 : count;
        }
    }
}
