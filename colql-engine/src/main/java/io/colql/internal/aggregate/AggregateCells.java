package io.colql.internal.aggregate;

import io.colql.ErrorCode;
import io.colql.internal.compute.ComputedCells;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's result for each group. A sum beyond a long has the nearest cell, and a double beyond the finite ones has
 * that of infinity. They overflow, so they cannot be tested or computed with, but they still sort where they belong.
 */
final class AggregateCells extends ComputedCells {
    private final long[] cells;
    private long[] nulls = LongArrays.EMPTY_ARRAY;
    private long[] details = LongArrays.EMPTY_ARRAY;
    private @Nullable Int2ObjectMap<BigInteger> wide;
    private boolean hasInfinity;

    AggregateCells(Codec codec, @Nullable ValuePool pool, int groups) {
        super(codec, pool);
        this.cells = new long[groups];
    }

    /** Returns empty cells for the same aggregate. */
    AggregateCells twin(int groups) {
        return new AggregateCells(codec, poolOf(this), groups);
    }

    void set(int group, long cell) {
        cells[group] = cell;
    }

    void setDouble(int group, double value) {
        cells[group] = FloatCodec.toCell(value);
        hasInfinity |= Double.isInfinite(value);
    }

    void setNull(int group) {
        nulls = LongArrays.ensureCapacity(nulls, Layout.unitsFor(cells.length, Long.SIZE));
        Masks.set(nulls, group);
    }

    void setDetail(int group, long detail) {
        details = LongArrays.ensureCapacity(details, cells.length);
        details[group] = detail;
    }

    void setWide(int group, BigInteger sum) {
        cells[group] = sum.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        wide = wide == null ? new Int2ObjectOpenHashMap<>() : wide;
        wide.put(group, sum);
    }

    /** Sets a group's result to one in a twin. */
    void copy(AggregateCells twin, int from, int to) {
        cells[to] = twin.cells[from];
        hasInfinity |= twin.hasInfinity;
        if (twin.isNull(from)) {
            setNull(to);
        } else if (twin.details.length > 0) {
            setDetail(to, twin.details[from]);
        } else if (twin.isWide(from)) {
            setWide(to, twin.wideCell(from));
        }
    }

    /** Returns cells that order the groups whose own are the same because they are too wide; or null if there are none. */
    @Nullable
    AggregateCells tieBreaker() {
        if (wide == null) {
            return null;
        }
        List<BigInteger> sums = wide.values().stream().distinct().sorted().toList();
        AggregateCells ranks = twin(cells.length);
        wide.forEach((group, sum) ->
                ranks.set(group, Collections.binarySearch(sums, sum) + (sum.signum() < 0 ? -sums.size() : 1L)));
        return ranks;
    }

    private boolean isWide(int group) {
        return wide != null && wide.containsKey(group);
    }

    @Override
    public boolean isNull(int group) {
        return nulls.length > 0 && Masks.get(nulls, group);
    }

    @Override
    public long cell(int group) {
        return cells[group];
    }

    @Override
    public long detail(int group) {
        return details.length == 0 ? 0 : details[group];
    }

    @Override
    public BigInteger wideCell(int group) {
        return wide != null && wide.containsKey(group) ? wide.get(group) : super.wideCell(group);
    }

    @Override
    public void readCells(int[] groups, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = cells[groups[i]];
        }
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        int[] groups = frame.rows();
        readCells(groups, frame.size(), out.cells());
        for (int i = 0; nulls.length > 0 && i < frame.size(); i++) {
            if (Masks.get(nulls, groups[i])) {
                out.setNull(i);
            }
        }
        if (canOverflow()) {
            out.noteOverflow();
        }
    }

    @Override
    public Extent extent(int page) {
        return canOverflow() ? Extent.OVERFLOWING : Extent.ANY;
    }

    @Override
    public boolean canOverflow() {
        return wide != null || hasInfinity;
    }

    @Override
    public boolean overflows(int group) {
        return isWide(group) || (hasInfinity && Double.isInfinite(FloatCodec.toDouble(cells[group])));
    }

    /** A sum of decimals or durations can be read however wide it is. */
    @Override
    public void check(int group) {
        if (overflows(group) && !codec.type().isDecimal() && codec.type().javaType() != Duration.class) {
            String expected = hasInfinity ? "a result that fits a double" : "a sum that fits a long";
            Object got = hasInfinity ? codec.decode(this, cells[group]) : wideCell(group);
            throw codec.failure(ErrorCode.OVERFLOW, "expected " + expected + ", got " + got);
        }
    }
}
