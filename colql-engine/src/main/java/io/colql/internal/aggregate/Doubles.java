package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers of any type as doubles, for one thread: a decimal without its point, so that it is not rounded. A value is
 * <b>plain</b> if a double holds all of it, and the square of its distance from another neither overflows nor vanishes.
 */
final class Doubles {
    private static final double LEAST_PLAIN = 0x1p-340;
    private static final double GREATEST_PLAIN = 0x1p390;
    private static final long GREATEST_EXACT = 1L << 53;

    /** The bits of a long that a double may have no room for. */
    private static final long LOW_BITS = (1 << 11) - 1;

    private final CellSource source;
    private final Codec codec;
    private double[] values = DoubleArrays.EMPTY_ARRAY;
    private double[] binned = DoubleArrays.EMPTY_ARRAY;

    /** The cells of the last batch, unless all its values are plain. */
    private long @Nullable [] unusual;

    /** Where to find the nulls of the last batch, if it has any. */
    private @Nullable CellVector withNulls;

    Doubles(CellSource source, Codec codec) {
        this.source = source;
        this.codec = codec;
    }

    /** Returns a batch's values in a buffer that the next call reuses. Those of null rows hold anything. */
    double[] read(Batch batch) {
        values = DoubleArrays.grow(values, batch.size(), 0);
        Page page = batch.wholePage(source);
        unusual = null;
        if (page != null && page.hasByteLanes() && page.nulls() == null && isPlain(page)) {
            withNulls = null;
            translate(page, batch.bytesOf(page), values);
        } else {
            CellVector vector = batch.read(source);
            withNulls = vector.hasNulls() ? vector : null;
            convert(vector.cells(), batch.size(), values);
            unusual = arePlain(batch, vector) ? null : vector.cells();
        }
        return values;
    }

    /** Returns whether all values of the last batch are plain. */
    boolean arePlain() {
        return unusual == null;
    }

    /** Returns the part of a value of the last batch that a double holds. */
    double head(int position) {
        return unusual == null || codec instanceof FloatCodec
                ? values[position]
                : (double) (unusual[position] - rest(position));
    }

    /** Returns the rest of that value, which the double lost. */
    long rest(int position) {
        return unusual == null || codec instanceof FloatCodec || isPlain(unusual[position])
                ? 0
                : unusual[position] & LOW_BITS;
    }

    /** Returns what the number 1 is read as. */
    double unitsPerOne() {
        return (double) Numbers.powerOfTen(codec.type().scale());
    }

    /** The few cells between a byte-wide page's bounds are plain if those are. */
    private boolean isPlain(Page page) {
        return isPlain(page.min()) && isPlain(page.max());
    }

    private boolean isPlain(long cell) {
        return codec instanceof FloatCodec floats
                ? isModerate(floats.valueOf(cell))
                : cell >= -GREATEST_EXACT && cell <= GREATEST_EXACT;
    }

    private static boolean isModerate(double value) {
        return Math.abs(value) <= GREATEST_PLAIN && (Math.abs(value) >= LEAST_PLAIN || value == 0);
    }

    /** Returns a bit for each null among 64 rows of the last batch. */
    long nullBits(int word) {
        return withNulls == null ? 0 : withNulls.nullBits(word);
    }

    /** Converts each of a page's few values once. */
    private void translate(Page page, long[] bytes, double[] out) {
        binned = DoubleArrays.ensureCapacity(binned, 1 << Byte.SIZE);
        double[] table = binned;
        for (int bin = 0; bin <= page.max() - page.base(); bin++) {
            table[bin] = codec instanceof FloatCodec floats
                    ? floats.valueOf(page.base() + bin)
                    : (double) (page.base() + bin);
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
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = (double) cells[i];
            }
        }
    }

    /** A page's bounds mostly tell. Between those of two signs, a double may still be too near zero. */
    private boolean arePlain(Batch batch, CellVector vector) {
        long[] cells = vector.cells();
        Extent extent = batch.extentOf(source);
        if (isPlain(extent.min()) && isPlain(extent.max())) {
            boolean nearZero = codec instanceof FloatCodec && extent.min() <= 0 && extent.max() >= -1;
            if (!nearZero || !anyTiny(values, batch.size())) {
                return true;
            }
        }
        for (int i = 0; i < batch.size(); i++) {
            if (!isPlain(cells[i]) && !vector.isNull(i)) {
                return false;
            }
        }
        return true;
    }

    /** Sizes compare as their bits do, and taking 1 from a zero's makes them the highest. */
    private static boolean anyTiny(double[] values, int count) {
        long least = Double.doubleToRawLongBits(LEAST_PLAIN) - 1;
        long signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= ((Double.doubleToRawLongBits(values[i]) - 1) & Long.MAX_VALUE) - least;
        }
        return signs < 0;
    }
}
