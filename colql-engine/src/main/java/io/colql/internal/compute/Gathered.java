package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import org.jspecify.annotations.Nullable;

/** The cells of another store's rows: for each row here, those of the row there that it points to, or null. */
public final class Gathered extends ComputedCells {
    private final ComputedCells pointers;
    private final CellSource target;
    private final Store targetStore;

    /** Made on first need. Threads may race to do so, which is harmless since it is immutable. */
    private @Nullable Extent targetExtent;

    /** Takes cells that are row ids in the target's store, and negative where they are null. */
    public Gathered(Codec codec, ComputedCells pointers, CellSource target, Store targetStore) {
        super(codec, poolOf(target));
        this.pointers = pointers;
        this.target = target;
        this.targetStore = targetStore;
    }

    public ComputedCells pointers() {
        return pointers;
    }

    public CellSource target() {
        return target;
    }

    public Store targetStore() {
        return targetStore;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        CellVector ids = frame.read(pointers);
        out.inherit(ids);
        int count = 0;
        for (int word = 0; word < ids.nullWords(); word++) {
            count += Long.bitCount(ids.valueBits(word));
        }
        Frame there = out.innerFrame();
        int[] rows = there.selectList(count);
        for (int i = 0, found = 0; found < count; i++) {
            rows[found] = (int) ids.cells()[i];
            found += ids.isNull(i) ? 0 : 1;
        }
        CellVector values = there.read(target);
        if (!ids.hasNulls()) {
            System.arraycopy(values.cells(), 0, out.cells(), 0, count);
            out.inherit(values);
            return;
        }
        for (int i = 0, found = 0; found < count; i++) {
            if (!ids.isNull(i)) {
                if (values.isNull(found)) {
                    out.setNull(i);
                }
                out.cells()[i] = values.cells()[found++];
            }
        }
        if (values.mayOverflow()) {
            out.noteOverflow();
        }
    }

    @Override
    public Extent extent(int page) {
        Extent values = targetExtent;
        if (values == null) {
            values = target.extent(targetStore);
            targetExtent = values;
        }
        return values.union(pointers.extent(page)).between(values.min(), values.max());
    }

    @Override
    public boolean isNull(int row) {
        return pointers.isNull(row) || target.isNull((int) pointers.cell(row));
    }

    @Override
    public long cell(int row) {
        long pointer = pointers.cell(row);
        return pointer < 0 ? 0 : target.cell((int) pointer);
    }

    @Override
    public long detail(int row) {
        return target.detail((int) pointers.cell(row));
    }

    @Override
    public long step() {
        return target.step();
    }

    @Override
    public int cost(int rowLimit) {
        return 2 * super.cost(rowLimit);
    }

    @Override
    public boolean canOverflow() {
        return pointers.canOverflow() || target.canOverflow();
    }

    @Override
    public boolean overflows(int row) {
        return pointers.overflows(row) || (!pointers.isNull(row) && target.overflows((int) pointers.cell(row)));
    }
}
