package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import io.colql.internal.util.Tuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The grouping of one query's rows. It opens their operands, and picks the way to group from their bounds. */
public final class Aggregation {
    /** The words of bits that all groups together, or one of any number of groups, may have for a distinct count. */
    private static final int MOST_DISTINCT_WORDS = 1 << 21;

    private static final int MOST_DISTINCT_WORDS_EACH = 4;

    /** Keys that can take so few values are never worth hashing. */
    private static final int FEW_GROUPS = 256;

    private static final int SAMPLED_PAGES = 4;

    final Runs runs;
    final KeyPacker packer;

    /** The sources that the accumulators read. */
    final List<CellSource> inputs = new ArrayList<>();

    private final Evaluator evaluator;
    private final Map<Operand, CellSource> keys = new LinkedHashMap<>();
    private final List<Measure> measures;
    private final boolean direct;
    private final List<Supplier<Accumulator>> factories = new ArrayList<>();

    /** By measure, the place of its accumulator. A sum and a mean share one, and so do all percentiles of a value. */
    private final int[] places;

    /** By measure, the pool that its results are codes in, if they are. */
    private final List<@Nullable ValuePool> pools = new ArrayList<>();

    public Aggregation(Evaluator evaluator, List<Operand> keyOperands, List<Measure> measures, Runs runs) {
        this.evaluator = evaluator;
        this.measures = measures;
        this.runs = runs;
        keyOperands.forEach(key -> keys.put(key, evaluator.cellsOf(key)));
        this.packer = new KeyPacker(List.copyOf(keys.values()), key -> extentOf(key, evaluator.store(), runs));
        this.direct = keys.isEmpty() || (runs.ascending() && isDirect(packer, runs));
        this.places = new int[measures.size()];
        for (int i = 0; i < places.length; i++) {
            boolean interned = measures.get(i).codec().encoding() == Encoding.INTERNED;
            pools.add(interned ? evaluator.cellsOf(measures.get(i).input(0)).pool() : null);
            int first = 0;
            while (!measures.get(first).sharesTotalsWith(measures.get(i))) {
                first++;
            }
            places[i] = first < i ? places[first] : factories.size();
            if (first == i) {
                factories.add(factoryOf(measures.get(i)));
            }
        }
    }

    /** Returns a source's extent, unless finding it would cost more than the rows to come. */
    static Extent extentOf(CellSource source, Store store, Runs runs) {
        return runs.expectedRows() < store.pageCount() ? Extent.ANY : source.extent(store);
    }

    /** Returns whether packed keys are few enough to index arrays by, and the rows enough to pay for clearing those. */
    static boolean isDirect(KeyPacker packer, Runs runs) {
        return packer.limit() <= Math.min(Tuning.MOST_DIRECT_GROUPS, Math.max(FEW_GROUPS, runs.expectedRows()));
    }

    private Supplier<Accumulator> factoryOf(Measure measure) {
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
                                extentOf(cells, evaluator.store(), runs),
                                evaluator.store().rowLimit());
                yield () -> new ExactSum(cells, codec.type().scale(), narrow);
            }
            case MIN, MAX -> {
                boolean largest = measure.function() == AggregateFunction.MAX;
                yield () -> cells.encoding() == Encoding.DETAILED
                        ? new ExtremeRow(cells, largest)
                        : new Extreme(cells, largest);
            }
            case PERCENTILE -> () -> new Percentiles(cells, codec);
            case STDDEV -> () -> new Moments(cells, null);
            case CORRELATION -> {
                CellSource second = open(measure.input(1));
                yield () -> new Moments(cells, second);
            }
        };
    }

    private CellSource open(Operand input) {
        CellSource cells = evaluator.cellsOf(input);
        if (!inputs.contains(cells)) {
            inputs.add(cells);
        }
        return cells;
    }

    private Supplier<Accumulator> distinctCounts(CellSource cells) {
        Extent extent = extentOf(cells, evaluator.store(), runs);
        long words = ((extent.max() - extent.min()) >>> 6) + 1;
        long most = direct
                ? Math.min(MOST_DISTINCT_WORDS, 4 * runs.expectedRows()) / packer.limit()
                : MOST_DISTINCT_WORDS_EACH;
        if (cells.encoding() != Encoding.FLOATING && !extent.isEmpty() && words <= most) {
            return () -> new DistinctBits(cells, extent.min(), (int) words);
        }
        long lists = direct ? Math.min(runs.expectedRows() / (Layout.PAGE_ROWS / 8), 1 << 10) / packer.limit() : 0;
        int listBits = 63 - Long.numberOfLeadingZeros(Math.max(1, lists));
        return () -> new DistinctValues(cells, listBits, runs.expectedRows());
    }

    /** Returns the groups, perhaps without some that a choice would not keep. Without keys there is always one. */
    public GroupTable run(GroupChoice choice) {
        if (direct) {
            return finish(new DirectGrouping(this).run(), runs.threads());
        }
        if (runs.count() > 1 && runs.expectedRows() > Layout.firstRowOf(Layout.SEGMENT_PAGES) && hasManyGroups()) {
            // Opens any other table here, and not on a helper's thread.
            choice.shortlist(finish(newTotals(0), 1));
            return new PartitionedGrouping(this).run(choice);
        }
        return finish(runs.fold(Hashed::new, Hashed::absorb).totals, runs.threads());
    }

    /**
     * Guesses from a few pages. The share of their rows that are alone in their group is about the chance that a further
     * row brings a new one.
     */
    private boolean hasManyGroups() {
        Store store = evaluator.store();
        Grouper grouper = new Grouper(packer, false);
        Totals sample = new Totals(new Accumulator[0], 0);
        Batch batch = new Batch();
        int rows = 0;
        for (int i = 0; i < SAMPLED_PAGES; i++) {
            int page = (int) ((2L * i + 1) * store.pageCount() / (2 * SAMPLED_PAGES));
            store.liveRows(page, batch.mask());
            batch.selectPage(page);
            int[] groups = grouper.assign(batch);
            sample.grow(grouper.limit());
            sample.count(batch, groups);
            rows += batch.size();
        }
        return 4 * Arrays.stream(sample.counts).filter(count -> count == 1).count() > rows;
    }

    /** The groups of one run, or of all up to one, numbered through a hash table. */
    private final class Hashed {
        final Grouper grouper = new Grouper(packer, false);
        final Totals totals = newTotals(0);

        Hashed(RowCursor rows) {
            for (Batch batch = new Batch(); rows.next(batch); ) {
                check(batch);
                int[] groups = grouper.assign(batch);
                totals.grow(grouper.limit());
                totals.add(batch, groups);
            }
        }

        Hashed absorb(Hashed later) {
            int[] to = grouper.absorb(later.grouper);
            int[] from = Totals.numbersBelow(to.length);
            totals.grow(grouper.limit());
            totals.absorbCounts(later.totals, to);
            for (int i = 0; i < totals.accumulators.length; i++) {
                totals.accumulators[i].absorb(later.totals.accumulators[i], from, to, to.length);
            }
            return this;
        }
    }

    /** Fails with {@code OVERFLOW} if a key or an input does in one of the rows. */
    void check(Batch batch) {
        for (int i = 0; i < packer.keys().size(); i++) {
            batch.check(packer.keys().get(i));
        }
        for (int i = 0; i < inputs.size(); i++) {
            batch.check(inputs.get(i));
        }
    }

    Accumulator newAccumulator(int place) {
        return factories.get(place).get();
    }

    Totals newTotals(int groups) {
        Accumulator[] accumulators = new Accumulator[factories.size()];
        Arrays.setAll(accumulators, this::newAccumulator);
        return new Totals(accumulators, groups);
    }

    GroupTable finish(Totals totals, int threads) {
        int[] numbers = keys.isEmpty() ? new int[1] : totals.found();
        Accumulator.Found found = new Accumulator.Found(numbers, totals.counts, threads);
        Figure[] figures = new Figure[measures.size()];
        for (int i = 0; i < figures.length; i++) {
            Measure measure = measures.get(i);
            figures[i] = new Figure(measure.codec(), pools.get(i), numbers.length);
            totals.accumulators[places[i]].finish(measure, found, figures[i]);
        }
        int[] firstRows = new int[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            firstRows[i] = totals.firstRows[numbers[i]];
        }
        return new GroupTable(new GroupTable.Origin(evaluator, keys, measures, runs.ascending()), firstRows, figures);
    }
}
