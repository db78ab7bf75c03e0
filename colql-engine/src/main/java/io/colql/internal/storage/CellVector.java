package io.colql.internal.storage;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One source's cells for the rows of a {@link Frame}, by their positions in it. Its arrays serve frame after frame. */
public final class CellVector {
    private long[] cells = LongArrays.EMPTY_ARRAY;
    private long[] nulls = LongArrays.EMPTY_ARRAY;
    private boolean hasNulls;
    private boolean mayOverflow;
    private int size;
    private @Nullable Frame inner;

    /** Which of its frame's selections it holds. */
    long selection = -1;

    void reset(int rows) {
        clearNulls();
        size = rows;
        cells = LongArrays.grow(cells, rows, 0);
        // One word more, so that 64 bits from any position fit in two.
        nulls = LongArrays.grow(nulls, nullWords() + 1, 0);
        mayOverflow = false;
    }

    public void clearNulls() {
        if (hasNulls) {
            Arrays.fill(nulls, 0, nullWords(), 0);
            hasNulls = false;
        }
    }

    /** Returns the cells. Those of null rows hold anything, and only the source may change them. */
    public long[] cells() {
        return cells;
    }

    /** Returns false if no row is null. */
    public boolean hasNulls() {
        return hasNulls;
    }

    public boolean isNull(int position) {
        return Masks.get(nulls, position);
    }

    public void setNull(int position) {
        Masks.set(nulls, position);
        hasNulls = true;
    }

    /** Sets the cells of its null rows to 0. */
    public void zeroNulls() {
        for (int word = 0; hasNulls && word < nullWords(); word++) {
            for (long rest = nulls[word]; rest != 0; rest &= rest - 1) {
                cells[word * Long.SIZE + Long.numberOfTrailingZeros(rest)] = 0;
            }
        }
    }

    /** Makes rows null by a word of bits, whose lowest stands for a position. */
    void setNulls(int position, long bits) {
        nulls[position >>> 6] |= bits << position;
        nulls[(position >>> 6) + 1] |= bits >>> 1 >>> ~position;
        hasNulls |= bits != 0;
    }

    /** Makes those rows null whose bits are set in a mask, in which the first row has the bit {@code from}. */
    public void setNulls(long[] mask, int from) {
        for (int position = 0, taken; position < size; position += taken) {
            int bit = from + position;
            taken = Math.min(Long.SIZE - (bit & 63), size - position);
            setNulls(position, mask[bit >>> 6] >>> bit & -1L >>> -taken);
        }
    }

    /** Returns the number of words that {@link #nullBits} and {@link #valueBits} have. */
    public int nullWords() {
        return Layout.unitsFor(size, Long.SIZE);
    }

    public long nullBits(int word) {
        return nulls[word];
    }

    /** Returns a bit for each of 64 rows that has a value. */
    public long valueBits(int word) {
        int left = size - word * Long.SIZE;
        return left < Long.SIZE ? ~nulls[word] & ((1L << left) - 1) : ~nulls[word];
    }

    /** Returns false if no row {@linkplain CellSource#overflows overflows}. */
    public boolean mayOverflow() {
        return mayOverflow;
    }

    public void noteOverflow() {
        mayOverflow = true;
    }

    /** Takes on the nulls and overflows of an input, for the same rows. */
    public void inherit(CellVector input) {
        mayOverflow |= input.mayOverflow;
        hasNulls |= input.hasNulls;
        for (int word = 0; input.hasNulls && word < nullWords(); word++) {
            nulls[word] |= input.nulls[word];
        }
    }

    /** Writes the cells that are not null to the start of {@code out}, and returns their number. */
    public int readValues(long[] out) {
        if (!hasNulls) {
            System.arraycopy(cells, 0, out, 0, size);
            return size;
        }
        int count = 0;
        for (int word = 0; word < nullWords(); word++) {
            for (long rest = valueBits(word); rest != 0; rest &= rest - 1) {
                out[count++] = cells[word * Long.SIZE + Long.numberOfTrailingZeros(rest)];
            }
        }
        return count;
    }

    /** Returns a frame of the source's own, in which to read other rows. */
    public Frame innerFrame() {
        if (inner == null) {
            inner = new Frame();
        }
        return inner;
    }
}
