package io.colql.internal.compute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cells that are worked out a vector at a time. Its bulk reads are made from that kernel, in each thread's own arrays. */
public abstract class ComputedCells extends CellSource {
    private static final long[] NO_BITS = Masks.forPage();

    /** So few rows are quicker to compute one by one. */
    private static final int FEW_ROWS = 8;

    protected final Codec codec;

    private final PerThread<Workspace> workspaces = new PerThread<>(Workspace::new);

    private static final class Workspace {
        final Frame frame = new Frame();
        final long[] nulls = Masks.forPage();
        long[] lanes = LongArrays.EMPTY_ARRAY;
    }

    protected ComputedCells(Codec codec, @Nullable ValuePool pool) {
        super(codec.encoding(), pool);
        this.codec = codec;
    }

    protected static @Nullable ValuePool poolOf(CellSource source) {
        return source.isInterned() ? source.pool() : null;
    }

    @Override
    protected abstract void read(Frame frame, CellVector out);

    @Override
    public abstract Extent extent(int page);

    @Override
    public void check(int row) {
        if (overflows(row)) {
            throw overflow();
        }
    }

    /** Returns the error for a row that overflows. */
    public ColqlException overflow() {
        return codec.failure(
                ErrorCode.OVERFLOW,
                "a value does not fit its type: a whole number has 64 bits, a decimal 18 digits, a double is finite, "
                        + "and a time stays in its column's range");
    }

    @Override
    public final Page bounds(int index) {
        Extent extent = extent(index);
        return new Page(NO_BITS, 1, 0, extent.min(), extent.max(), extent.mayBeNull() ? NO_BITS : null);
    }

    @Override
    public void readCells(int[] rows, int count, long[] out) {
        if (count <= FEW_ROWS) {
            super.readCells(rows, count, out);
        } else {
            readInFrames(rows, count, out);
        }
    }

    protected final void readInFrames(int[] rows, int count, long[] out) {
        Frame frame = workspaces.get().frame;
        for (int from = 0; from < count; from += Layout.PAGE_ROWS) {
            frame.selectRows(rows, from, Math.min(count, from + Layout.PAGE_ROWS));
            System.arraycopy(frame.read(this).cells(), 0, out, from, frame.size());
        }
    }

    /** Returns this thread's frame, with the rows of a mask selected. It holds until the thread's next bulk read. */
    public final Frame frameOf(int index, long[] mask) {
        Frame frame = workspaces.get().frame;
        frame.selectPage(index, mask);
        return frame;
    }

    /** The page holds until this thread's next bulk read. */
    @Override
    public final Page page(int index, long[] mask) {
        Workspace space = workspaces.get();
        Frame frame = frameOf(index, mask);
        CellVector vector = frame.read(this);
        long[] cells = vector.cells();
        space.lanes = LongArrays.ensureCapacity(space.lanes, Layout.PAGE_ROWS);
        long[] lanes = space.lanes;
        if (frame.size() == Layout.PAGE_ROWS) {
            for (int i = 0; i < Layout.PAGE_ROWS; i++) {
                lanes[i] = cells[i] ^ Long.MIN_VALUE;
            }
        } else {
            int[] rows = frame.rows();
            for (int i = 0; i < frame.size(); i++) {
                lanes[Layout.offsetOf(rows[i])] = cells[i] ^ Long.MIN_VALUE;
            }
        }
        Arrays.fill(space.nulls, 0);
        for (int word = 0; vector.hasNulls() && word < vector.nullWords(); word++) {
            for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                Masks.set(space.nulls, Layout.offsetOf(frame.row(word * Long.SIZE + Long.numberOfTrailingZeros(rest))));
            }
        }
        Extent extent = extent(index);
        long min = isInterned() ? Math.max(0, extent.min()) : extent.min();
        long max = isInterned() ? Math.min(pool().size() - 1L, extent.max()) : extent.max();
        return new Page(lanes, Long.SIZE, Long.MIN_VALUE, min, max, vector.hasNulls() ? space.nulls : null);
    }
}
