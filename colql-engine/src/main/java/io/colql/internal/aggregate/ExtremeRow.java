package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** Finds the smallest or the largest value of a type that has a detail beside its cell, by keeping the first row that has it. */
final class ExtremeRow implements ResultAccumulator {

    private final CellOrder ascending;
    private final int sign;

    /** By group, the row plus one, or 0. */
    private int[] best = IntArrays.EMPTY_ARRAY;

    ExtremeRow(CellSource cells, boolean largest) {
        this.ascending = new CellOrder(cells, Collation.KEYS, Direction.ASCENDING);
        this.sign = largest ? 1 : -1;
    }

    @Override
    public int groupBytes() {
        return Integer.BYTES;
    }

    @Override
    public void grow(int groups) {
        best = IntArrays.grow(best, groups);
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        for (int i = 0; i < batch.size(); i++) {
            offer(groups == null ? 0 : groups[i], batch.row(i));
        }
    }

    @Override
    public void absorb(Accumulator twin, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            // Of two rows that tie, the earlier one is offered first.
            int mine = best[groups[i]];
            int theirs = ((ExtremeRow) twin).best[groups[i]];
            best[groups[i]] = Math.min(mine, theirs);
            offer(groups[i], Math.max(mine, theirs) - 1);
        }
    }

    private void offer(int group, int row) {
        if (row >= 0
                && !ascending.cells().isNull(row)
                && (best[group] == 0 || ascending.compare(row, best[group] - 1) * sign > 0)) {
            best[group] = row + 1;
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        for (int i = 0; i < groups.size(); i++) {
            int row = best[groups.numbers()[i]] - 1;
            if (row < 0) {
                out.setNull(i);
            } else {
                out.set(i, ascending.cells().cell(row));
                out.setDetail(i, ascending.cells().detail(row));
            }
        }
    }
}
