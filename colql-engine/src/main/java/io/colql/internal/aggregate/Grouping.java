package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The groups and aggregates of the rows seen so far. Without columns to group by, there is one group, even of no rows. */
public final class Grouping {
    /** Expecting more rows than this makes no difference to how they are grouped. */
    public static final int MANY_ROWS = 1 << 18;

    private static final int[] ONLY_GROUP = {0};

    private final @Nullable Grouper grouper;
    private final Accumulator[] accumulators;
    private final @Nullable LaneGrouping byLane;
    private long[] counts = LongArrays.EMPTY_ARRAY;

    private Grouping(@Nullable Grouper grouper, Accumulator[] accumulators) {
        this.grouper = grouper;
        this.accumulators = accumulators;
        this.byLane = grouper == null ? null : LaneGrouping.of(grouper, accumulators);
        grow();
    }

    /** Returns what makes a grouping of a cursor's rows. It may be called from several threads. */
    public static Function<RowCursor, Grouping> reducer(
            Evaluator evaluator, List<Operand> keyOperands, List<Measure> measures, LongSupplier expectedRows) {
        Function<Operand, Grouper.Key> keyOf = operand -> new Grouper.Key(
                evaluator.cellsOf(operand),
                KeyNumbers.Span.of(evaluator.store(), evaluator.cellsOf(operand), expectedRows.getAsLong()));
        List<Grouper.Key> keys = keyOperands.stream().map(keyOf).toList();
        List<Supplier<Accumulator>> factories = new ArrayList<>();
        for (Measure measure : measures) {
            Operand operand = measure.operand();
            if (operand == null) {
                factories.add(RowCount::new);
            } else if (measure.function() == AggregateFunction.COUNT_DISTINCT) {
                List<Grouper.Key> finer = new ArrayList<>(keys);
                finer.add(keyOf.apply(operand));
                factories.add(() -> new DistinctCount(finer));
            } else {
                CellSource cells = evaluator.cellsOf(operand);
                factories.add(() -> accumulator(measure.function(), cells, operand.codec()));
            }
        }
        return cursor -> {
            Accumulator[] accumulators = new Accumulator[factories.size()];
            Arrays.setAll(accumulators, i -> factories.get(i).get());
            Grouping grouping = new Grouping(keys.isEmpty() ? null : new Grouper(keys), accumulators);
            for (Batch batch = new Batch(); cursor.next(batch); ) {
                grouping.add(batch);
            }
            return grouping;
        };
    }

    private static Accumulator accumulator(AggregateFunction function, CellSource cells, Codec codec) {
        if (function == AggregateFunction.MIN || function == AggregateFunction.MAX) {
            boolean largest = function == AggregateFunction.MAX;
            return cells.encoding() == Encoding.DETAILED
                    ? new ExtremeRow(cells, codec, largest)
                    : new Extreme(cells, codec, largest);
        }
        boolean average = function == AggregateFunction.AVG;
        return codec instanceof FloatCodec floats
                ? new FloatSum(cells, floats, average)
                : new ExactSum(cells, codec, average);
    }

    private void add(Batch batch) {
        if (byLane != null && byLane.add(batch, counts)) {
            return;
        }
        int[] groups = grouper == null ? null : grouper.assign(batch);
        grow();
        for (Accumulator accumulator : accumulators) {
            accumulator.add(batch, groups);
        }
        if (groups == null) {
            counts[0] += batch.size();
        } else {
            for (int i = 0, size = batch.size(); i < size; i++) {
                counts[groups[i]]++;
            }
        }
    }

    /** Takes in a grouping of later rows, and returns this one. */
    public Grouping merge(Grouping later) {
        int[] mapping = grouper == null || later.grouper == null ? ONLY_GROUP : grouper.absorb(later.grouper);
        grow();
        for (int group = 0; group < mapping.length; group++) {
            counts[mapping[group]] += later.counts[group];
        }
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].merge(later.accumulators[i], mapping);
        }
        return this;
    }

    private void grow() {
        counts = LongArrays.grow(counts, size());
        for (Accumulator accumulator : accumulators) {
            accumulator.grow(size());
        }
    }

    /** Returns the number of groups. They are numbered in the order of their first rows. */
    public int size() {
        return grouper == null ? 1 : grouper.size();
    }

    public int firstRow(int group) {
        return Objects.requireNonNull(grouper).firstRow(group);
    }

    public long count(int group) {
        return counts[group];
    }

    public Object result(int measure, int group) {
        return accumulators[measure].result(group, counts[group]);
    }

    /** Orders groups by a measure, with empty results where the direction puts nulls. */
    public IntComparator orderBy(int measure, Direction direction) {
        Accumulator accumulator = accumulators[measure];
        return (left, right) -> {
            boolean leftIsEmpty = accumulator.isEmpty(left, counts[left]);
            boolean rightIsEmpty = accumulator.isEmpty(right, counts[right]);
            if (leftIsEmpty || rightIsEmpty) {
                return direction.compareNulls(leftIsEmpty, rightIsEmpty);
            }
            return direction.apply(accumulator.compare(left, counts[left], right, counts[right]));
        };
    }
}
