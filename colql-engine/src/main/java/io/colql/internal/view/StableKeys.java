package io.colql.internal.view;

import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives an operand's values keys that hold from version to version, which codes in a table's pool do not. */
final class StableKeys {
    private final @Nullable ColumnEditor values;
    private long[] keys = LongArrays.EMPTY_ARRAY;
    private @Nullable CellSource known;
    private Int2IntOpenHashMap codes = new Int2IntOpenHashMap(0);

    StableKeys(Operand operand) {
        this.values = operand.codec().encoding() == Encoding.INTERNED
                ? new ColumnEditor(ColumnData.empty(Encoding.INTERNED), 0)
                : null;
    }

    /** Returns the keys of a frame's rows, with 0 for a null. They hold until the next call. */
    long[] read(Frame frame, CellSource source) {
        CellVector vector = frame.read(source);
        long[] cells = vector.cells();
        keys = LongArrays.grow(keys, frame.size(), 0);
        for (int i = 0; i < frame.size(); i++) {
            keys[i] = vector.isNull(i) ? 0 : values == null ? source.keyOf(cells[i]) : codeOf(source, (int) cells[i]);
        }
        return keys;
    }

    private int codeOf(CellSource source, int code) {
        if (!source.equals(known)) {
            forgetSource();
            known = source;
        }
        int own = codes.getOrDefault(code, -1);
        if (own < 0) {
            own = Objects.requireNonNull(values).pool().intern(source.pool().value(code));
            codes.put(code, own);
        }
        return own;
    }

    /** Lets go of the version that it last read. */
    void forgetSource() {
        if (known != null) {
            known = null;
            codes = new Int2IntOpenHashMap(2);
        }
    }

    /** Returns the pool that the keys are codes in, if they are. */
    @Nullable
    ValuePool pool() {
        return values == null ? null : values.toColumn().pool();
    }

    long bytes() {
        return values == null ? 0 : values.toColumn().bytes(0);
    }
}
