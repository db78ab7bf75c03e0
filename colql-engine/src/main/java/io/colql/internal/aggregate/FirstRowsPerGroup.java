package io.colql.internal.aggregate;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.sort.RowIds;
import io.colql.internal.sort.RowOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.function.Function;

/** Keeps the first few rows of each group of rows that agree on some keys. */
public record FirstRowsPerGroup(int rows, List<Operand> keys) {
    /** With more rows than this for each group, keeping their ranks in order costs more than it saves. */
    private static final int MOST_RANKED = 32;

    /** Returns those of some rows that are among the first of their groups. It reads no further than it is asked to. */
    public RowCursor over(RowCursor source, Evaluator evaluator, long expectedRows) {
        // Only the sizes of the groups matter here, not which came first.
        GroupAssigner assigner = inputOf(evaluator, Runs.of(source, true, expectedRows))
                .assigners()
                .get();
        return new RowCursor() {
            private int[] counts = IntArrays.EMPTY_ARRAY;
            private int[] kept = IntArrays.EMPTY_ARRAY;

            @Override
            public boolean next(Batch batch) {
                int size = 0;
                while (size == 0 && source.next(batch)) {
                    int[] groups = assigner.assign(batch);
                    counts = IntArrays.grow(counts, assigner.limit());
                    kept = IntArrays.grow(kept, batch.size(), 0);
                    for (int i = 0; i < batch.size(); i++) {
                        if (counts[groups[i]]++ < rows) {
                            kept[size++] = batch.row(i);
                        }
                    }
                }
                batch.selectRows(kept, 0, size);
                return size > 0;
            }
        };
    }

    private GroupInput inputOf(Evaluator evaluator, Runs runs) {
        return new GroupInput(evaluator, keys.stream().map(evaluator::cellsOf).toList(), runs);
    }

    /** Returns whether {@link #leaders} can find the rows without sorting them all. */
    public boolean canRankBy(RowOrder order) {
        return rows > 0 && rows <= MOST_RANKED && Ranks.canRank(order.keys().get(0));
    }

    /** Returns, ascending, those of some rows that are among the first of their groups in an order. */
    public int[] leaders(Runs runs, Evaluator evaluator, RowOrder order) {
        GroupInput input = inputOf(evaluator, runs);
        input.addValues(order.keys().get(0).cells());
        int place = input.addAccumulator(() -> new Leaders(order, rows));
        Function<Totals, IntArrayList> finish = totals -> ((Leaders) totals.accumulators[place]).drain();
        List<IntArrayList> parts = StrategyChooser.group(input, finish, finish);
        IntArrayList all =
                new IntArrayList(parts.stream().mapToInt(IntArrayList::size).sum());
        parts.forEach(all::addAll);
        return RowIds.distinct(all, evaluator.store().rowLimit());
    }
}
