package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.storage.CellSource;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import io.colql.internal.util.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps every value, from which it finds any number of exact percentiles. */
final class Percentiles extends ValueAccumulator {
    /** A cell within so many places of an end is quicker to find by a pass for each than by splitting. */
    private static final int FEW_PASSES = 3;

    private final Codec codec;
    private final ValueLists values;
    private ValueLists.@Nullable Laid laid;

    Percentiles(CellSource column, Codec codec, IntConsumer roomCheck) {
        super(column);
        this.values = new ValueLists(roomCheck);
        this.codec = codec;
    }

    @Override
    void add(long[] cells, int count) {
        values.add(cells, null, count);
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        values.add(cells, groups, count);
    }

    @Override
    void absorbValues(ValueAccumulator twin, int[] groups, int count) {
        values.takeOver(((Percentiles) twin).values);
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        ValueLists.Laid lists = laid == null ? values.layOut(capacity, groups.threads()) : laid;
        laid = lists;
        int[] starts = lists.starts();
        long[] results = new long[capacity];
        lists.forEach(groups.threads(), () -> group -> {
            if (starts[group] < starts[group + 1]) {
                results[group] = percentile(lists.values(), starts[group], starts[group + 1], aggregate.fraction());
            }
        });
        for (int i = 0; i < groups.size(); i++) {
            if (valuesIn(groups.numbers()[i], groups) == 0) {
                out.setNull(i);
            } else {
                out.set(i, results[groups.numbers()[i]]);
            }
        }
    }

    /** Returns the cell between the two nearest values that SQL's {@code percentile_cont} gives. */
    private long percentile(long[] cells, int from, int to, double fraction) {
        double place = fraction * (to - from - 1);
        int lower = from + (int) place;
        select(cells, from, to, lower);
        double share = place - Math.floor(place);
        long next = share == 0 ? cells[lower] : Long.MAX_VALUE;
        for (int i = lower + 1; share > 0 && i < to; i++) {
            next = Math.min(next, cells[i]);
        }
        if (codec.type().javaType() == Duration.class) {
            BigDecimal first = BigDecimal.valueOf(cells[lower]);
            BigDecimal part = BigDecimal.valueOf(next).subtract(first).multiply(new BigDecimal(share));
            return first.add(part).setScale(0, RoundingMode.HALF_UP).longValue();
        }
        double low = Numbers.toDouble(codec, cells[lower]);
        double high = Numbers.toDouble(codec, next);
        if (share == 0) {
            return FloatCodec.toCell(low);
        }
        return FloatCodec.toCell(
                Double.isFinite(high - low) ? low + (high - low) * share : low * (1 - share) + high * share);
    }

    /** Puts one cell where a sort would, with none that is larger before it and none that is smaller behind. */
    static void select(long[] cells, int from, int to, int wanted) {
        // Pivots that keep failing end in a sort, which bounds the time whatever the values.
        for (int tries = 2 * Long.SIZE; Math.min(wanted - from, to - 1 - wanted) >= FEW_PASSES; tries--) {
            if (tries == 0) {
                Arrays.sort(cells, from, to);
                return;
            }
            long pivot = pivotOf(cells, from, to, tries);
            int below = moveForward(cells, from, to, pivot);
            if (wanted < below) {
                to = below;
            } else if (below > from) {
                from = below;
            } else {
                // It is the least value, and may be the only one.
                from = pivot == Long.MAX_VALUE ? to : moveForward(cells, from, to, pivot + 1);
                if (wanted < from) {
                    return;
                }
            }
        }
        if (wanted - from < FEW_PASSES) {
            for (int first = from; first <= wanted; first++) {
                carry(cells, to - 1, first, -1, -1);
            }
        } else {
            for (int last = to - 1; last >= wanted; last--) {
                carry(cells, from, last, 1, 0);
            }
        }
    }

    private static long pivotOf(long[] cells, int from, int to, int salt) {
        long a = cells[from + Hashing.slot(Hashing.of(salt + (long) to), to - from)];
        long b = cells[(from + to) >>> 1];
        long c = cells[to - 1];
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    /** Moves the cells below a bound to the front, and returns their end. It avoids a branch that the processor could not predict. */
    private static int moveForward(long[] cells, int from, int to, long bound) {
        int end = from;
        for (int i = from; i < to; i++) {
            long cell = cells[i];
            cells[i] = cells[end];
            cells[end] = cell;
            end += (int) Numbers.isBelow(cell, bound);
        }
        return end;
    }

    /** A pass of a bubble sort without a branch: it carries the largest cell, or with all bits flipped the least, to an end. */
    private static void carry(long[] cells, int start, int end, int step, long flip) {
        long carried = cells[start];
        for (int i = start; i != end; i += step) {
            long next = cells[i + step];
            long swap = (carried ^ next) & -Numbers.isBelow(carried ^ flip, next ^ flip);
            cells[i] = next ^ swap;
            carried ^= swap;
        }
        cells[end] = carried;
    }
}
