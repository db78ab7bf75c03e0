package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds values to a pool. */
public final class PoolEditor {
    private static final int RECENT_SIZE = 1024;
    /** A small write is over before a cache of recent strings would pay for itself. */
    private static final int CALLS_BEFORE_CACHING = 32;

    /** A write that adds more values than this can pay for a rehash itself. */
    private static final int FEW_VALUES = 4096;

    /** So many values move to a larger table with each new one, which is enough to be done when it is needed. */
    private static final int MOVED_FOR_EACH = 16;

    private final int firstCode;
    private final long weightInUse;
    private PoolBlock[] blocks;
    private CodeTable codes;
    private int size;
    private long weight;
    private long releasedCells;
    private long releasedWeight;
    private int calls;
    private @Nullable String @Nullable [] recentTexts;
    private int[] recentCodes = IntArrays.EMPTY_ARRAY;

    PoolEditor(ValuePool original) {
        this.blocks = original.blocks;
        this.codes = original.codes;
        this.size = original.size;
        this.firstCode = original.size;
        this.weight = original.weight;
        this.releasedCells = original.released.cells();
        this.releasedWeight = original.released.weight();
        this.weightInUse = original.released.weightInUse();
    }

    /** Returns the code of a text, which is encoded only if it has not come by lately. */
    public int intern(String text, Function<String, byte[]> encoder) {
        if (recentTexts == null) {
            if (++calls < CALLS_BEFORE_CACHING) {
                return intern(encoder.apply(text));
            }
            recentCodes = new int[RECENT_SIZE];
            recentTexts = new String[RECENT_SIZE];
        }
        int slot = HashCommon.mix(text.hashCode()) & (RECENT_SIZE - 1);
        if (!text.equals(recentTexts[slot])) {
            recentCodes[slot] = intern(encoder.apply(text));
            recentTexts[slot] = text;
        }
        return recentCodes[slot];
    }

    public int intern(byte[] value) {
        return intern(value, 0, value.length);
    }

    /** Makes room in an empty pool for so many values, and for the new ones that may come before it is next rewritten. */
    void expect(int values) {
        codes = new CodeTable(values + values / 4);
    }

    /** Returns the code of a value of at most {@link Limits#CELL_BYTES}, adding a copy if it is new. */
    public int intern(byte[] bytes, int from, int to) {
        long hash = Hashing.of(bytes, from, to);
        int known = codes.find(blocks, size, hash, bytes, from, to);
        if (known >= 0) {
            return known;
        }
        if (!codes.hasRoomFor(size + 1)) {
            codes = codes.handOver(blocks, size);
        } else if (size > Tuning.INLINE_TIDY_ROWS && size - firstCode < FEW_VALUES && codes.isFillingUp(size)) {
            codes.fillSuccessor(blocks, size, MOVED_FOR_EACH);
        }
        int index = size >>> PoolBlock.SHIFT;
        if (index == blocks.length) {
            blocks = Arrays.copyOf(blocks, index + index / 2 + 1);
        }
        PoolBlock block = size % PoolBlock.SIZE == 0 ? new PoolBlock(size) : blocks[index];
        blocks[index] = block.append(size, bytes, from, to);
        codes.add(hash, size);
        weight += blocks[index].weight(size);
        return size++;
    }

    /** Notes that a cell no longer holds a value, which may thus be dead. */
    void release(long code) {
        if (weight > Tuning.SMALL_POOL_BYTES) {
            releasedCells++;
            releasedWeight += blocks[(int) code >>> PoolBlock.SHIFT].weight((int) code);
        }
    }

    ValuePool toPool() {
        return new ValuePool(
                blocks, codes, size, weight, new ValuePool.Released(releasedCells, releasedWeight, weightInUse));
    }
}
