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

/** The measures of one query's groups. It opens their operands, and picks an accumulator for each. */
public final class Aggregation {
    /** The words of bits that all groups together, or one of any number of groups, may have for a distinct count. */
    private static final int MOST_DISTINCT_WORDS = 1 << 21;

    private static final int MOST_DISTINCT_WORDS_EACH = 4;

    private final Evaluator evaluator;
    private final Map<Operand, CellSource> keys = new LinkedHashMap<>();
    private final List<Measure> measures;
    private final Runs runs;
    private final Grouping grouping;

    /** By measure, the place of its accumulator. A sum and a mean share one, and so do all percentiles of a value. */
    private final int[] places;

    /** By measure, the pool that its results are codes in, if they are. */
    private final List<@Nullable ValuePool> pools = new ArrayList<>();

    public Aggregation(Evaluator evaluator, List<Operand> keyOperands, List<Measure> measures, Runs runs) {
        this.evaluator = evaluator;
        this.measures = measures;
        this.runs = runs;
        keyOperands.forEach(key -> keys.put(key, evaluator.cellsOf(key)));
        this.grouping = new Grouping(
                evaluator,
                List.copyOf(keys.values()),
                runs,
                measures.stream().mapToInt(Aggregation::groupBytesOf).sum());
        this.places = new int[measures.size()];
        for (int i = 0; i < places.length; i++) {
            boolean interned = measures.get(i).codec().encoding() == Encoding.INTERNED;
            pools.add(interned ? evaluator.cellsOf(measures.get(i).input(0)).pool() : null);
            int first = 0;
            while (!measures.get(first).sharesTotalsWith(measures.get(i))) {
                first++;
            }
            places[i] = first < i ? places[first] : grouping.addAccumulator(factoryOf(measures.get(i)));
        }
    }

    private static int groupBytesOf(Measure measure) {
        return switch (measure.function()) {
            case COUNT, COUNT_DISTINCT, SUM, AVG, MIN, MAX, PERCENTILE -> Long.BYTES;
            case STDDEV -> 4 * Double.BYTES;
            case CORRELATION -> 8 * Double.BYTES;
        };
    }

    private Supplier<Measurer> factoryOf(Measure measure) {
        if (measure.inputs().isEmpty()) {
            return () -> new RowCount(null);
        }
        CellSource cells = open(measure.input(0));
        Codec codec = measure.input(0).codec();
        return switch (measure.function()) {
            case COUNT -> () -> new RowCount(cells);
            case COUNT_DISTINCT -> distinctCounts(cells);
            case SUM, AVG -> {
                if (codec instanceof FloatCodec floats) {
                    yield () -> new FloatSum(cells, floats);
                }
                // Only sums by group gain from knowing the bounds.
                boolean narrow = !keys.isEmpty()
                        && ExactSum.isNarrow(
                                grouping.extentOf(cells), evaluator.store().rowLimit());
                yield () -> new ExactSum(cells, codec.type().scale(), narrow);
            }
            case MIN, MAX -> {
                boolean largest = measure.function() == AggregateFunction.MAX;
                yield () -> cells.encoding() == Encoding.DETAILED
                        ? new ExtremeRow(cells, largest)
                        : new Extreme(cells, largest);
            }
            case PERCENTILE -> () -> new Percentiles(cells, codec, grouping::keepValues);
            case STDDEV -> () -> new Moments(new Doubles(cells, codec), null);
            case CORRELATION -> {
                CellSource second = open(measure.input(1));
                yield () -> new Moments(
                        new Doubles(cells, codec),
                        new Doubles(second, measure.input(1).codec()));
            }
        };
    }

    private CellSource open(Operand input) {
        CellSource cells = evaluator.cellsOf(input);
        grouping.addInput(cells);
        return cells;
    }

    private Supplier<Measurer> distinctCounts(CellSource cells) {
        Extent extent = grouping.extentOf(cells);
        long words = ((extent.max() - extent.min()) >>> 6) + 1;
        long most = grouping.direct
                ? Math.min(MOST_DISTINCT_WORDS, 4 * runs.expectedRows()) / grouping.packer.limit()
                : MOST_DISTINCT_WORDS_EACH;
        if (cells.encoding() != Encoding.FLOATING && !extent.isEmpty() && words <= most) {
            return () -> new DistinctBits(cells, extent.min(), (int) words);
        }
        long lists = grouping.direct
                ? Math.min(runs.expectedRows() / (Layout.PAGE_ROWS / 8), 1 << 10) / grouping.packer.limit()
                : 0;
        int listBits = 63 - Long.numberOfLeadingZeros(Math.max(1, lists));
        return () -> new DistinctValues(cells, listBits, runs.expectedRows(), grouping::keepValues);
    }

    /** Returns the groups, perhaps without some that a choice would not keep. Without keys there is always one. */
    public GroupTable run(GroupChoice choice) {
        Totals whole = grouping.whole();
        if (whole != null) {
            return finish(whole, runs.threads());
        }
        // Opens any other table here, and not on a helper's thread.
        choice.shortlist(finish(grouping.newTotals(0), 1));
        return GroupTable.concat(grouping.inParts(totals -> {
            GroupTable groups = finish(totals, 1);
            int[] kept = choice.shortlist(groups);
            // Joining the parts copies them, but by then the rows that were dealt out are gone.
            grouping.allowance.take(kept.length * (Integer.BYTES + (long) Long.BYTES * measures.size()), "groups");
            return groups.pick(kept);
        }));
    }

    private GroupTable finish(Totals totals, int threads) {
        int[] numbers = keys.isEmpty() ? new int[1] : totals.found();
        Measurer.Found found = new Measurer.Found(numbers, totals.counts, threads);
        Figure[] figures = new Figure[measures.size()];
        for (int i = 0; i < figures.length; i++) {
            Measure measure = measures.get(i);
            figures[i] = new Figure(measure.codec(), pools.get(i), numbers.length);
            ((Measurer) totals.accumulators[places[i]]).finish(measure, found, figures[i]);
        }
        int[] firstRows = new int[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            firstRows[i] = totals.firstRows[numbers[i]];
        }
        return new GroupTable(new GroupTable.Origin(evaluator, keys, measures, runs.ascending()), firstRows, figures);
    }
}
