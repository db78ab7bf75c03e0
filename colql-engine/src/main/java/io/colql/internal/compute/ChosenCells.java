package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a {@link Chosen}. A row overflows only in the value that it chooses, or in a condition on the way there. */
final class ChosenCells extends ComputedCells {
    /** A row takes the first value whose guard is not null in it, or else the last, if that has no guard. */
    private final CellSource[] guards;

    private final CellSource[] values;
    private final boolean canOverflow;
    private final LastRow branches = new LastRow(this::findBranch);
    private final LastRow overflowing = new LastRow(row -> meetsOverflow(row) ? 1 : 0);

    /** Without conditions, each value but the last is its own guard. */
    ChosenCells(Codec codec, @Nullable ValuePool pool, CellSource[] conditions, CellSource[] values) {
        super(codec, pool);
        this.guards = conditions.length == 0 ? Arrays.copyOf(values, values.length - 1) : conditions;
        this.values = values;
        this.canOverflow =
                Stream.concat(Arrays.stream(guards), Arrays.stream(values)).anyMatch(CellSource::canOverflow);
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        long[] open = new long[out.nullWords()];
        Masks.setFirst(open, frame.size());
        long[] taken = new long[open.length];
        for (int branch = 0; branch < values.length && !Masks.isEmpty(open); branch++) {
            System.arraycopy(open, 0, taken, 0, open.length);
            if (branch < guards.length) {
                CellVector guard = frame.read(guardOf(branch));
                for (int word = 0; word < open.length; word++) {
                    taken[word] &= guard.valueBits(word);
                }
                noteOverflowOf(guard, out);
            }
            Masks.andNot(open, taken);
            if (values[branch] instanceof EditedCells text) {
                if (branch < guards.length && guards[branch] == text) {
                    // The frame holds the source's cells, and reading them again would double the work at each level.
                    text.editSome(frame, taken, out.cells());
                } else {
                    takeText(text, taken, frame, out);
                }
            } else if (!Masks.isEmpty(taken)) {
                take(frame.read(values[branch]), taken, out);
            }
        }
        out.setNulls(open, 0);
    }

    /** Text has the nulls of its source, which are known without adding its values to the pool. */
    private CellSource guardOf(int branch) {
        return guards[branch] instanceof EditedCells text ? text.inputs[0] : guards[branch];
    }

    private static void noteOverflowOf(CellVector input, CellVector out) {
        if (input.mayOverflow()) {
            out.noteOverflow();
        }
    }

    /** Computing a value for all rows and then picking is quicker than listing the rows. It leaves their nulls in the mask. */
    private static void take(CellVector value, long[] taken, CellVector out) {
        long[] from = value.cells();
        long[] to = out.cells();
        for (int word = 0; word < taken.length; word++) {
            for (long rest = taken[word]; rest != 0; rest &= rest - 1) {
                int i = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                to[i] = from[i];
            }
            taken[word] &= value.nullBits(word);
        }
        out.setNulls(taken, 0);
        noteOverflowOf(value, out);
    }

    /** Text is read only for the rows that choose it, since each new value takes room in the pool. */
    private static void takeText(CellSource text, long[] taken, Frame frame, CellVector out) {
        Frame chosen = out.innerFrame();
        int[] positions = new int[Masks.count(taken)];
        Masks.positions(taken, 0, positions, 0);
        int[] rows = chosen.selectList(positions.length);
        for (int i = 0; i < positions.length; i++) {
            rows[i] = frame.row(positions[i]);
        }
        CellVector value = chosen.read(text);
        for (int i = 0; i < positions.length; i++) {
            out.cells()[positions[i]] = value.cells()[i];
            if (value.isNull(i)) {
                out.setNull(positions[i]);
            }
        }
        noteOverflowOf(value, out);
    }

    @Override
    public Extent extent(int page) {
        Extent all = values.length == guards.length ? Extent.NONE.orNull() : Extent.NONE;
        for (int branch = 0; branch < values.length; branch++) {
            Extent value = values[branch].extent(page);
            if (branch < guards.length && guards[branch] == values[branch]) {
                value = new Extent(value.min(), value.max(), false, value.mayOverflow());
            } else if (canOverflow
                    && branch < guards.length
                    && guards[branch].extent(page).mayOverflow()) {
                return Extent.OVERFLOWING;
            }
            all = all.union(value);
        }
        return all;
    }

    /** Returns the place of a row's value, which is past the last if it has none. */
    private int branchOf(int row) {
        return (int) branches.get(row);
    }

    private int findBranch(int row) {
        int branch = 0;
        while (branch < guards.length && guards[branch].isNull(row)) {
            branch++;
        }
        return branch;
    }

    @Override
    public boolean isNull(int row) {
        int branch = branchOf(row);
        boolean isGuard = branch < guards.length && guards[branch] == values[branch];
        return branch == values.length || (!isGuard && values[branch].isNull(row));
    }

    @Override
    public long cell(int row) {
        int branch = branchOf(row);
        return branch == values.length ? 0 : values[branch].cell(row);
    }

    @Override
    public long detail(int row) {
        return values[branchOf(row)].detail(row);
    }

    @Override
    public boolean canOverflow() {
        return canOverflow;
    }

    @Override
    public boolean overflows(int row) {
        return canOverflow && overflowing.get(row) != 0;
    }

    private boolean meetsOverflow(int row) {
        for (int branch = 0; branch < guards.length; branch++) {
            if (guards[branch].overflows(row)) {
                return true;
            }
            if (!guards[branch].isNull(row)) {
                return guards[branch] != values[branch] && values[branch].overflows(row);
            }
        }
        return values.length > guards.length && values[guards.length].overflows(row);
    }
}
