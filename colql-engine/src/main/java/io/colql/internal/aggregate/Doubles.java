package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import org.jspecify.annotations.Nullable;

/** Reads numbers of any type as doubles, for one thread. */
final class Doubles {
    private final CellSource source;
    private final Codec codec;
    private double[] values = DoubleArrays.EMPTY_ARRAY;
    private double[] byLane = DoubleArrays.EMPTY_ARRAY;

    /** What tells the nulls of the last batch, if it has any. */
    private @Nullable CellVector withNulls;

    Doubles(CellSource source, Codec codec) {
        this.source = source;
        this.codec = codec;
    }

    /** Returns a batch's values in a buffer that the next call reuses. Those of null rows hold anything. */
    double[] read(Batch batch) {
        values = DoubleArrays.grow(values, batch.size(), 0);
        Page page = batch.wholePage(source);
        if (page != null && page.hasByteLanes() && page.nulls() == null) {
            withNulls = null;
            translate(page, batch.bytesOf(page), values);
        } else {
            CellVector vector = batch.read(source);
            withNulls = vector.hasNulls() ? vector : null;
            convert(vector.cells(), batch.size(), values);
        }
        return values;
    }

    /** Returns a bit for each null among 64 rows of the last batch. */
    long nullBits(int word) {
        return withNulls == null ? 0 : withNulls.nullBits(word);
    }

    /** Converts each of a page's few values once. */
    private void translate(Page page, long[] bytes, double[] out) {
        byLane = DoubleArrays.ensureCapacity(byLane, 1 << Byte.SIZE);
        double[] table = byLane;
        for (int lane = 0; lane <= page.max() - page.base(); lane++) {
            table[lane] = Numbers.toDouble(codec, page.base() + lane);
        }
        for (int row = 0; row < Layout.PAGE_ROWS; row += 8) {
            long eight = bytes[row >>> 3];
            for (int i = 0; i < 8; i++) {
                out[row + i] = table[(int) (eight >>> (8 * i)) & 0xFF];
            }
        }
    }

    private void convert(long[] cells, int count, double[] out) {
        if (codec instanceof FloatCodec floats) {
            for (int i = 0; i < count; i++) {
                out[i] = floats.valueOf(cells[i]);
            }
        } else if (codec.type().scale() == 0) {
            for (int i = 0; i < count; i++) {
                out[i] = (double) cells[i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = Numbers.toDouble(codec, cells[i]);
            }
        }
    }
}
