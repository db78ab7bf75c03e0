package io.colql.internal.relation;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Frame;
import io.colql.internal.util.PerThread;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the keys of rows here as the cells that the same values have there. */
final class KeyReader {
    private final CellSource[] sources;
    private final KeyTranslation[] translations;
    private final boolean keepsCells;
    private final PerThread<long[][]> translated;

    KeyReader(List<Operand> keys, Evaluator here, List<Operand> otherKeys, Evaluator there) {
        this.sources = new CellSource[keys.size()];
        this.translations = new KeyTranslation[keys.size()];
        boolean keeps = true;
        for (int part = 0; part < sources.length; part++) {
            Operand target = otherKeys.get(part);
            sources[part] = here.cellsOf(keys.get(part));
            translations[part] =
                    KeyTranslation.of(keys.get(part), sources[part], target, there.cellsOf(target), here.allowance());
            keeps &= translations[part].keepsCells();
        }
        this.keepsCells = keeps;
        this.translated = new PerThread<>(() -> new long[sources.length][0]);
    }

    int width() {
        return sources.length;
    }

    /** Returns the key's one column, if it is stored and has the same cells as there; and otherwise null. */
    @Nullable
    ColumnData asColumn() {
        return keepsCells && sources.length == 1 && sources[0] instanceof ColumnData column ? column : null;
    }

    /** Returns whether a row's key is read without being computed. */
    boolean isStored() {
        return Arrays.stream(sources).allMatch(ColumnData.class::isInstance);
    }

    /**
     * Returns each part's cells for a frame's rows, which hold until the thread's next call.
     *
     * @param absent gets the keys' overflows, and a null for each row whose key is null or cannot be there
     */
    long[][] read(Frame frame, CellVector absent) {
        long[][] cells = new long[sources.length][];
        for (int part = 0; part < sources.length; part++) {
            CellVector vector = frame.read(sources[part]);
            absent.inherit(vector);
            cells[part] = vector.cells();
        }
        if (keepsCells) {
            return cells;
        }
        long[][] keys = translated.get();
        for (int part = 0; part < sources.length; part++) {
            keys[part] = LongArrays.grow(keys[part], frame.size(), 0);
            System.arraycopy(cells[part], 0, keys[part], 0, frame.size());
            for (int i = 0; i < frame.size(); i++) {
                if (!absent.isNull(i) && !translations[part].translate(keys[part], i)) {
                    absent.setNull(i);
                }
            }
        }
        return keys;
    }

    /** Returns one row's key, or null if it is null or cannot be there. */
    long @Nullable [] read(int row) {
        long[] tuple = new long[sources.length];
        for (int part = 0; part < tuple.length; part++) {
            if (sources[part].isNull(row)) {
                return null;
            }
            tuple[part] = sources[part].cell(row);
            if (!translations[part].translate(tuple, part)) {
                return null;
            }
        }
        return tuple;
    }

    /** Returns the cells that one part of some keys has there, leaving out those that it cannot have. */
    CellSet translate(int part, long[] cells) {
        long[] keys = new long[cells.length];
        int count = 0;
        for (long cell : cells) {
            keys[count] = cell;
            count += translations[part].translate(keys, count) ? 1 : 0;
        }
        return CellSet.of(keys, count);
    }

    boolean canOverflow() {
        for (CellSource source : sources) {
            if (source.canOverflow()) {
                return true;
            }
        }
        return false;
    }

    boolean mayOverflowIn(int page) {
        return canOverflow()
                && Arrays.stream(sources).anyMatch(key -> key.extent(page).mayOverflow());
    }

    boolean overflows(int row) {
        return canOverflow() && Arrays.stream(sources).anyMatch(key -> key.overflows(row));
    }
}
