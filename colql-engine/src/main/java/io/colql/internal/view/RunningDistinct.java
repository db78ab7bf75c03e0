package io.colql.internal.view;

import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.util.TupleNumbers;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** A count of different values. It keeps the number of rows for each pair of a group and a value. */
final class RunningDistinct extends RunningAggregate {
    private final StableKeys keys;
    private final TupleNumbers pairs = new TupleNumbers(2);
    private final long[] pair = new long[2];
    private int[] rows = IntArrays.EMPTY_ARRAY;
    private int used;

    RunningDistinct(AggregateOperand aggregate) {
        super(aggregate);
        this.keys = new StableKeys(aggregate.inputs().get(0));
    }

    @Override
    void count(Evaluator evaluator, Batch batch, int[] groups, int sign) {
        CellSource cells = open(evaluator, batch);
        long[] found = keys.read(batch, cells);
        CellVector vector = batch.read(cells);
        for (int i = 0; i < batch.size(); i++) {
            if (!vector.isNull(i)) {
                pair[0] = groups[i];
                pair[1] = found[i];
                int number = pairs.add(pair);
                rows = IntArrays.grow(rows, number + 1);
                rows[number] += sign;
                if (rows[number] == (sign > 0 ? 1 : 0)) {
                    values[groups[i]] += sign;
                    used += sign;
                }
            }
        }
        keys.forgetSource();
    }

    int usedPairs() {
        return used;
    }

    int unusedPairs() {
        return pairs.size() - used;
    }

    @Override
    long bytes() {
        return super.bytes() + keys.bytes() + pairs.bytes() + (long) Integer.BYTES * rows.length;
    }
}
