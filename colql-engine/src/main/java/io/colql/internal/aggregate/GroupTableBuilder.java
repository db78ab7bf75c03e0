package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Computes one query's groups. It picks an accumulator for each aggregate, and makes a table of their results. */
public final class GroupTableBuilder {
    /** A distinct count uses bit sets if they need at most so many words for all groups together, or so many for each. */
    private static final int MOST_DISTINCT_WORDS = 1 << 21;

    private static final int MOST_DISTINCT_WORDS_EACH = 4;

    private final Evaluator evaluator;
    private final Map<Operand, CellSource> keys = new LinkedHashMap<>();
    private final List<AggregateOperand> aggregates;
    private final Runs runs;
    private final GroupInput input;

    /** By aggregate, the place of its accumulator. A sum and a mean share one, and so do all percentiles of a value. */
    private final int[] places;

    /** By aggregate, the pool that its results are codes in, if they are. */
    private final List<@Nullable ValuePool> pools = new ArrayList<>();

    public GroupTableBuilder(
            Evaluator evaluator, List<Operand> keyOperands, List<AggregateOperand> aggregates, Runs runs) {
        this.evaluator = evaluator;
        this.aggregates = aggregates;
        this.runs = runs;
        keyOperands.forEach(key -> keys.put(key, evaluator.cellsOf(key)));
        this.input = new GroupInput(evaluator, List.copyOf(keys.values()), runs);
        this.places = new int[aggregates.size()];
        for (int i = 0; i < places.length; i++) {
            boolean interned = aggregates.get(i).codec().encoding() == Encoding.INTERNED;
            pools.add(interned ? evaluator.cellsOf(aggregates.get(i).input(0)).pool() : null);
            int first = 0;
            while (!aggregates.get(first).sharesTotalsWith(aggregates.get(i))) {
                first++;
            }
            places[i] = first < i ? places[first] : input.addAccumulator(factoryOf(aggregates.get(i)));
        }
    }

    private Supplier<ResultAccumulator> factoryOf(AggregateOperand aggregate) {
        if (aggregate.inputs().isEmpty()) {
            return () -> new RowCount(null);
        }
        CellSource cells = open(aggregate.input(0));
        Codec codec = aggregate.input(0).codec();
        return switch (aggregate.function()) {
            case COUNT -> () -> new RowCount(cells);
            case COUNT_DISTINCT -> distinctCounts(cells);
            case SUM, AVG -> {
                if (codec instanceof FloatCodec floats) {
                    yield () -> new FloatSum(cells, floats);
                }
                // Only sums by group gain from knowing the bounds.
                boolean narrow = !keys.isEmpty()
                        && ExactSum.isNarrow(
                                input.extentOf(cells), evaluator.store().rowLimit());
                yield () -> new ExactSum(cells, narrow);
            }
            case MIN, MAX -> {
                boolean largest = aggregate.function() == AggregateFunction.MAX;
                yield () -> cells.encoding() == Encoding.DETAILED
                        ? new ExtremeRow(cells, largest)
                        : cells.isInterned() ? new TextExtreme(cells, largest) : new Extreme(cells, largest);
            }
            case PERCENTILE -> () -> new Percentiles(cells, codec, input::keepValues);
            case STDDEV -> () -> new Moments(new Doubles(cells, codec), null);
            case CORRELATION -> {
                CellSource second = open(aggregate.input(1));
                yield () -> new Moments(
                        new Doubles(cells, codec),
                        new Doubles(second, aggregate.input(1).codec()));
            }
        };
    }

    private CellSource open(Operand operand) {
        CellSource cells = evaluator.cellsOf(operand);
        input.addValues(cells);
        return cells;
    }

    private Supplier<ResultAccumulator> distinctCounts(CellSource cells) {
        Extent extent = input.extentOf(cells);
        long words = ((extent.max() - extent.min()) >>> 6) + 1;
        long most = input.isDirect()
                ? Math.min(MOST_DISTINCT_WORDS, 4 * runs.expectedRows()) / input.packer.limit()
                : MOST_DISTINCT_WORDS_EACH;
        if (cells.encoding() != Encoding.FLOATING && !extent.isEmpty() && words <= most) {
            return () -> new DistinctBits(cells, extent.min(), (int) words);
        }
        long lists = input.isDirect()
                ? Math.min(runs.expectedRows() / (Layout.PAGE_ROWS / 8), 1 << 10) / input.packer.limit()
                : 0;
        int listBits = 63 - Long.numberOfLeadingZeros(Math.max(1, lists));
        return () -> new DistinctValues(cells, listBits, runs.expectedRows(), input::keepValues);
    }

    /** Returns the groups, perhaps without some that a choice would not keep. Without keys there is always one. */
    public GroupTable build(WantedGroups choice) {
        return GroupTable.concat(StrategyChooser.group(
                input, totals -> finish(totals, runs.threads()), totals -> shortlist(totals, choice)));
    }

    /** Finishes a part of the groups, and keeps only those that a choice may need. */
    private GroupTable shortlist(Totals totals, WantedGroups choice) {
        GroupTable groups = finish(totals, 1);
        int[] kept = choice.shortlist(groups);
        // Counted once: the partitions' buffers are freed before the parts are copied into one.
        input.allowance.take(kept.length * (Integer.BYTES + (long) Long.BYTES * aggregates.size()), "groups");
        return groups.pick(kept);
    }

    private GroupTable finish(Totals totals, int threads) {
        int[] numbers = keys.isEmpty() ? new int[1] : totals.found();
        ResultAccumulator.Found found = new ResultAccumulator.Found(numbers, totals.counts, threads);
        AggregateCells[] results = new AggregateCells[aggregates.size()];
        for (int i = 0; i < results.length; i++) {
            AggregateOperand aggregate = aggregates.get(i);
            results[i] = new AggregateCells(aggregate.codec(), pools.get(i), numbers.length);
            ((ResultAccumulator) totals.accumulators[places[i]]).finish(aggregate, found, results[i]);
        }
        int[] firstRows = new int[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            firstRows[i] = totals.firstRows[numbers[i]];
        }
        return new GroupTable(new GroupTable.Origin(evaluator, keys, aggregates, runs.ascending()), firstRows, results);
    }
}
