package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** Counts the rows in which an operand is not null or, without one, takes the count that every group has anyway. */
final class RowCount implements ResultAccumulator {
    private final @Nullable CellSource column;
    private int[] counts = IntArrays.EMPTY_ARRAY;

    RowCount(@Nullable CellSource column) {
        this.column = column;
    }

    /** The bins count their rows anyway. */
    @Override
    public boolean canAddByBin(Batch batch) {
        return column == null;
    }

    @Override
    public int groupBytes() {
        return column == null ? 0 : Integer.BYTES;
    }

    @Override
    public void grow(int groups) {
        counts = column == null ? counts : IntArrays.grow(counts, groups);
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        if (column == null) {
            return;
        }
        CellVector vector = batch.read(column);
        for (int word = 0; word < vector.nullWords(); word++) {
            if (groups == null) {
                counts[0] += Long.bitCount(vector.valueBits(word));
                continue;
            }
            for (long rest = vector.valueBits(word); rest != 0; rest &= rest - 1) {
                counts[groups[word * Long.SIZE + Long.numberOfTrailingZeros(rest)]]++;
            }
        }
    }

    @Override
    public void absorb(Accumulator twin, int[] groups, int count) {
        for (int i = 0; column != null && i < count; i++) {
            counts[groups[i]] += ((RowCount) twin).counts[groups[i]];
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        int[] known = column == null ? groups.rowCounts() : counts;
        for (int i = 0; i < groups.size(); i++) {
            out.set(i, known[groups.numbers()[i]]);
        }
    }
}
