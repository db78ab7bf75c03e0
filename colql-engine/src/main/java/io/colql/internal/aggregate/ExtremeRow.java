package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the smallest or the largest value where its cell does not tell all of it, by keeping the first row that has it. */
final class ExtremeRow implements Accumulator {
    private final Codec codec;
    private final CellOrder ascending;
    private final int sign;

    /** By group, the row plus one, or 0. */
    private int[] best = IntArrays.EMPTY_ARRAY;

    ExtremeRow(CellSource cells, Codec codec, boolean largest) {
        this.codec = codec;
        this.ascending = new CellOrder(cells, Collation.KEYS, Direction.ASCENDING);
        this.sign = largest ? 1 : -1;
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
    public void merge(Accumulator later, int[] mapping) {
        for (int group = 0; group < mapping.length; group++) {
            offer(mapping[group], ((ExtremeRow) later).best[group] - 1);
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
    public Object result(int group, long rows) {
        return Optional.ofNullable(best[group] == 0 ? null : codec.read(ascending.cells(), best[group] - 1));
    }

    @Override
    public boolean isEmpty(int group, long rows) {
        return best[group] == 0;
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        return ascending.compare(best[left] - 1, best[right] - 1);
    }
}
