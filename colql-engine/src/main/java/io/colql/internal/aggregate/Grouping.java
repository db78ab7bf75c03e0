package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.SortKey;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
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
    private long[] counts = LongArrays.EMPTY_ARRAY;

    private Grouping(@Nullable Grouper grouper, Accumulator[] accumulators) {
        this.grouper = grouper;
        this.accumulators = accumulators;
        grow();
    }

    /** Returns what makes a grouping of a cursor's rows. It may be called from several threads. */
    public static Function<RowCursor, Grouping> reducer(
            Shape<?> shape, Store store, int[] keyColumns, List<Measure> measures, LongSupplier expectedRows) {
        IntFunction<Grouper.Key> keyOf = column -> new Grouper.Key(
                store.column(column), KeyNumbers.Span.of(store, store.column(column), expectedRows.getAsLong()));
        List<Grouper.Key> keys = Arrays.stream(keyColumns).mapToObj(keyOf).toList();
        List<Supplier<Accumulator>> factories = new ArrayList<>();
        for (Measure measure : measures) {
            if (measure.function() == AggregateFunction.COUNT_DISTINCT) {
                List<Grouper.Key> finer = new ArrayList<>(keys);
                finer.add(keyOf.apply(measure.column()));
                factories.add(() -> new DistinctCount(finer));
            } else {
                factories.add(() -> accumulator(shape, store, measure));
            }
        }
        return cursor -> {
            Accumulator[] accumulators = new Accumulator[factories.size()];
            Arrays.setAll(accumulators, i -> factories.get(i).get());
            Grouping grouping = new Grouping(keys.isEmpty() ? null : new Grouper(keys), accumulators);
            for (Batch batch = new Batch(); cursor.next(batch); ) {
                if (!grouping.addByBytes(batch)) {
                    grouping.add(batch);
                }
            }
            return grouping;
        };
    }

    private static Accumulator accumulator(Shape<?> shape, Store store, Measure measure) {
        AggregateFunction function = measure.function();
        if (function == AggregateFunction.COUNT) {
            return new RowCount();
        }
        ColumnData column = store.column(measure.column());
        Codec codec = shape.codec(measure.column());
        if (function == AggregateFunction.MIN || function == AggregateFunction.MAX) {
            return new Extreme(column, codec, function == AggregateFunction.MAX);
        }
        boolean average = function == AggregateFunction.AVG;
        return codec instanceof FloatCodec floats
                ? new FloatSum(column, floats, average)
                : new ExactSum(column, codec, average);
    }

    /** Takes in a batch by its {@link ByteKeys}, or returns false if it must be taken in row by row. */
    private boolean addByBytes(Batch batch) {
        for (Accumulator accumulator : accumulators) {
            if (!(accumulator instanceof RowCount || accumulator.takesByteKeys(batch))) {
                return false;
            }
        }
        ByteKeys keys = grouper == null ? null : grouper.asBytes(batch);
        if (keys == null) {
            return false;
        }
        boolean counted = false;
        for (Accumulator accumulator : accumulators) {
            if (!(accumulator instanceof RowCount)) {
                // Only the first can meet a new key.
                if (!accumulator.add(batch, keys)) {
                    return false;
                }
                counted = true;
            }
        }
        if (!counted && !keys.count()) {
            return false;
        }
        for (int lane = keys.first(); lane < keys.end(); lane++) {
            if (keys.count(lane) > 0) {
                counts[keys.group(lane)] += keys.count(lane);
            }
        }
        return true;
    }

    private void add(Batch batch) {
        int[] groups = grouper == null ? null : grouper.assign(batch);
        grow();
        boolean counted = false;
        for (Accumulator accumulator : accumulators) {
            if (!counted && groups != null && accumulator.addAndCount(batch, groups, counts)) {
                counted = true;
            } else {
                accumulator.add(batch, groups);
            }
        }
        if (groups == null) {
            counts[0] += batch.size();
        } else if (!counted) {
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

    /** Orders groups by a measure, in a key's direction, with empty results where the key puts nulls. */
    public IntComparator orderBy(int measure, SortKey direction) {
        Accumulator accumulator = accumulators[measure];
        return (left, right) -> {
            boolean leftIsEmpty = accumulator.isEmpty(left, counts[left]);
            boolean rightIsEmpty = accumulator.isEmpty(right, counts[right]);
            if (leftIsEmpty || rightIsEmpty) {
                return direction.compareNulls(leftIsEmpty, rightIsEmpty);
            }
            int order = accumulator.compare(left, counts[left], right, counts[right]);
            return direction.descending() ? -order : order;
        };
    }
}
