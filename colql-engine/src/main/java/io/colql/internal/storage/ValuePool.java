package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The different values of an interned column, as byte strings numbered in order of arrival. This is one version's
 * view: later versions append to the same arrays, past its {@link #size()}.
 */
public final class ValuePool implements Journaled {

    final PoolBlock[] blocks;
    final CodeTable codes;
    final int size;

    /** For the view of a {@link GrowingPool}, what gives its values so far. */
    private @Nullable Supplier<ValuePool> growth;

    /** The bytes of all values, with their overhead. */
    final long weight;

    final Released released;
    /** The last block as this version knew it, before a later write could put a larger copy in its place. */
    private final @Nullable PoolBlock last;

    /**
     * The cells overwritten or deleted since the last sweep.
     *
     * @param weight that of their values: no more than this has died
     * @param weightInUse the pool's, if that sweep found little dead, and otherwise 0
     */
    record Released(long cells, long weight, long weightInUse) {}

    ValuePool(PoolBlock[] blocks, CodeTable codes, int size, long weight, Released released) {
        this.blocks = blocks;
        this.codes = codes;
        this.size = size;
        this.weight = weight;
        this.released = released;
        this.last = size == 0 ? null : block(size - 1);
    }

    static ValuePool empty() {
        return new ValuePool(new PoolBlock[0], new CodeTable(0), 0, 0, new Released(0, 0, 0));
    }

    /** Returns the view of a {@link GrowingPool}, which has room for so many values in these blocks. */
    static ValuePool growing(PoolBlock[] blocks, int room, Supplier<ValuePool> known) {
        ValuePool view = new ValuePool(blocks, new CodeTable(0), room, 0, new Released(0, 0, 0));
        view.growth = known;
        return view;
    }

    /**
     * Returns whether all codes below its size have values. If not, it is a {@link GrowingPool}'s: only the codes that
     * were read from cells may be used, and it can {@link #find} only those values.
     */
    public boolean isComplete() {
        return growth == null;
    }

    public int size() {
        return size;
    }

    /** Returns whether its values are likely to be in the cache anyway. */
    public boolean isSmall() {
        return weight <= 8L * Tuning.SMALL_POOL_BYTES;
    }

    /** Returns a value's code, or -1. */
    public int find(byte[] value) {
        return find(value, 0, value.length);
    }

    public int find(byte[] bytes, int from, int to) {
        return growth == null
                ? codes.find(blocks, size, Hashing.of(bytes, from, to), bytes, from, to)
                : growth.get().find(bytes, from, to);
    }

    public byte[] value(int code) {
        PoolBlock block = block(code);
        return Arrays.copyOfRange(block.bytes, block.start(code), block.end(code));
    }

    /** Returns a value as UTF-8 text. */
    public String text(int code) {
        return block(code).text(code);
    }

    public boolean test(int code, BytesPredicate predicate) {
        PoolBlock block = block(code);
        return predicate.test(block.bytes, block.start(code), block.end(code));
    }

    /** Tests the codes from a multiple of a page's rows up to {@code end}, and writes each word of answers whole. */
    public void test(int first, int end, BytesPredicate predicate, long[] answers) {
        for (int from = first, to; from < end; from = to) {
            to = from + Math.min(end - from, Layout.PAGE_ROWS);
            testAdjacent(from, to, predicate, answers);
        }
    }

    private void testAdjacent(int first, int end, BytesPredicate predicate, long[] answers) {
        long promising = fetchPromisingBlocks(first, end, predicate);
        for (int code = first; code < end; ) {
            int last = Math.min(end, code + Long.SIZE);
            long found = 0;
            while (code < last) {
                int stop = Math.min(last, (code | (PoolBlock.SIZE - 1)) + 1);
                if ((promising >>> (code >>> PoolBlock.SHIFT) & 1) != 0) {
                    found |= block(code).test(code, stop, predicate);
                }
                code = stop;
            }
            answers[(last - 1) / Long.SIZE] = found;
        }
    }

    /** Brings those of up to 64 blocks into the cache that may have a match, and returns a bit at each one's number. */
    private long fetchPromisingBlocks(int first, int end, BytesPredicate predicate) {
        Prefetch.blocks(this, first, end);
        long promising = 0;
        for (int code = first; code < end; code += PoolBlock.SIZE) {
            if (block(code).mayMatch(predicate)) {
                promising |= 1L << (code >>> PoolBlock.SHIFT);
                Prefetch.values(block(code));
            }
        }
        return promising;
    }

    /** Compares by unsigned bytes, which for UTF-8 is by code point. */
    public int compare(int left, int right) {
        return compare(left, right, Arrays::compareUnsigned);
    }

    public int compare(int left, int right, BytesComparator comparator) {
        if (left == right) {
            return 0;
        }
        PoolBlock a = block(left);
        PoolBlock b = block(right);
        return comparator.compare(a.bytes, a.start(left), a.end(left), b.bytes, b.start(right), b.end(right));
    }

    /** An order of values, where they lie. */
    @FunctionalInterface
    public interface BytesComparator {
        int compare(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo);
    }

    /** Passes a value to a function, where it lies, along with a number. */
    public long apply(int code, BytesFunction function, int argument) {
        PoolBlock block = block(code);
        return function.apply(block.bytes, block.start(code), block.end(code), argument);
    }

    /** Returns a value's {@linkplain Heads head}, from its first byte on. */
    public long headOf(int code) {
        PoolBlock block = block(code);
        return Heads.of(block.bytes, block.start(code), block.end(code));
    }

    /** Returns how many bytes a value has if it is known to be ASCII without reading it, and otherwise -1. */
    public int asciiLengthOf(int code) {
        PoolBlock block = block(code);
        return block.isAscii ? block.end(code) - block.start(code) : -1;
    }

    /** Returns how many bytes a value has. */
    public int lengthOf(int code) {
        PoolBlock block = block(code);
        return block.end(code) - block.start(code);
    }

    /** A function of one value and a number. */
    @FunctionalInterface
    public interface BytesFunction {
        long apply(byte[] bytes, int from, int to, int argument);
    }

    PoolBlock block(int code) {
        return blocks[code >>> PoolBlock.SHIFT];
    }

    /** Returns whether enough may have died to pay for a pass over a column of this many rows. */
    public boolean isWorthSweeping(int rows) {
        // Where long values are shared, each release looks like a death. A sweep in vain shows that they are.
        boolean changed = weight > released.weightInUse() * 4 / 3 || released.cells() > rows / 16;
        return changed
                && Math.min(released.weight(), weight) > Math.max(weight / 3, Tuning.SMALL_POOL_BYTES + rows / 4L);
    }

    ValuePool sweptInVain() {
        return new ValuePool(blocks, codes, size, weight, new Released(0, 0, weight));
    }

    @Override
    public void commit() {
        codes.commit();
    }

    @Override
    public void rollBack() {
        codes.rollBack();
        codes.dropSuccessorBeyond(size);
        Arrays.fill(blocks, blockCount(), blocks.length, null);
        if (last != null) {
            blocks[blockCount() - 1] = last;
        }
    }

    private int blockCount() {
        return Layout.unitsFor(size, PoolBlock.SIZE);
    }

    long bytes() {
        long bytes = codes.bytes() + HeapSize.ofArray(blocks.length, HeapSize.REFERENCE);
        for (int index = 0; index < blockCount(); index++) {
            bytes += blocks[index].heapBytes();
        }
        return bytes;
    }

    /** Returns the heap that it keeps and a later state does not: all of it, unless that has only added values. */
    long bytesNotIn(ValuePool later) {
        if (last == null || later.size == 0 || !block(0).isSameAs(later.block(0))) {
            return bytes();
        }
        return (codes == later.codes ? 0 : codes.bytes()) + (last == later.block(size - 1) ? 0 : last.heapBytes());
    }
}
