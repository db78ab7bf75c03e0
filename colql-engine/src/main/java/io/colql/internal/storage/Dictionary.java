package io.colql.internal.storage;

import io.colql.internal.util.Blackhole;
import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The different values of an interned column, as byte strings numbered in order of arrival. This is one version's
 * view: later versions append to the same arrays, past its {@link #size()}.
 */
public final class Dictionary implements Journaled {
    /** So little weight is not worth keeping track of. */
    static final int LIGHT = Layout.TINY ? 256 : 32_768;

    final DictionaryBlock[] blocks;
    final CodeTable codes;
    final int size;
    /** The bytes of all values, with their overhead. */
    final long weight;

    final Released released;
    /** The last block as this version knew it, before a later write could put a larger copy in its place. */
    private final @Nullable DictionaryBlock last;

    /**
     * The cells overwritten or deleted since the last sweep.
     *
     * @param weight that of their values: no more than this has died
     * @param weightInUse the dictionary's, if that sweep found little dead, and otherwise 0
     */
    record Released(long cells, long weight, long weightInUse) {}

    Dictionary(DictionaryBlock[] blocks, CodeTable codes, int size, long weight, Released released) {
        this.blocks = blocks;
        this.codes = codes;
        this.size = size;
        this.weight = weight;
        this.released = released;
        this.last = size == 0 ? null : block(size - 1);
    }

    static Dictionary empty() {
        return new Dictionary(new DictionaryBlock[0], new CodeTable(0), 0, 0, new Released(0, 0, 0));
    }

    public int size() {
        return size;
    }

    /** Returns a value's code, or -1. */
    public int find(byte[] value) {
        return codes.find(blocks, size, Hashing.of(value, 0, value.length), value, 0, value.length);
    }

    public byte[] value(int code) {
        DictionaryBlock block = block(code);
        return Arrays.copyOfRange(block.bytes, block.start(code), block.end(code));
    }

    /** Returns a value as UTF-8 text. */
    public String text(int code) {
        return block(code).text(code);
    }

    public boolean test(int code, BytesPredicate predicate) {
        DictionaryBlock block = block(code);
        return predicate.test(block.bytes, block.start(code), block.end(code));
    }

    /** Tests the codes from a multiple of 64 up to {@code end}, and writes each word of answers whole. */
    public void test(int first, int end, BytesPredicate predicate, long[] answers) {
        for (int code = first; code < end; ) {
            int last = Math.min(end, code + Long.SIZE);
            long found = 0;
            while (code < last) {
                int stop = Math.min(last, (code | (DictionaryBlock.SIZE - 1)) + 1);
                found |= block(code).test(code, stop, predicate);
                code = stop;
            }
            answers[(last - 1) / Long.SIZE] = found;
        }
    }

    /** Brings some values into the cache. */
    public void prefetch(int first, int end) {
        long mixed = 0;
        for (int code = first; code < end; code += DictionaryBlock.SIZE) {
            mixed += block(code).bytes.length + block(code).end(code);
        }
        for (int code = first; code < end; code += DictionaryBlock.SIZE) {
            mixed += block(code).prefetch();
        }
        Blackhole.consume(mixed);
    }

    /** Compares by unsigned bytes, which for UTF-8 is by code point. */
    public int compare(int left, int right) {
        if (left == right) {
            return 0;
        }
        DictionaryBlock a = block(left);
        DictionaryBlock b = block(right);
        return Arrays.compareUnsigned(a.bytes, a.start(left), a.end(left), b.bytes, b.start(right), b.end(right));
    }

    DictionaryBlock block(int code) {
        return blocks[code >>> DictionaryBlock.SHIFT];
    }

    /** Returns whether enough may have died to pay for a pass over a column of this many rows. */
    public boolean isWorthSweeping(int rows) {
        // Where long values are shared, each release looks like a death. A sweep in vain shows that they are.
        boolean changed = weight > released.weightInUse() * 4 / 3 || released.cells() > rows / 16;
        return changed && Math.min(released.weight(), weight) > Math.max(weight / 3, LIGHT + rows / 4L);
    }

    Dictionary sweptInVain() {
        return new Dictionary(blocks, codes, size, weight, new Released(0, 0, weight));
    }

    @Override
    public void commit() {
        codes.commit();
    }

    @Override
    public void rollBack() {
        codes.rollBack();
        Arrays.fill(blocks, blockCount(), blocks.length, null);
        if (last != null) {
            blocks[blockCount() - 1] = last;
        }
    }

    private int blockCount() {
        return Layout.unitsFor(size, DictionaryBlock.SIZE);
    }

    long bytes() {
        long bytes = codes.bytes() + HeapSize.ofArray(blocks.length, HeapSize.REFERENCE);
        for (int index = 0; index < blockCount(); index++) {
            bytes += blocks[index].heapBytes();
        }
        return bytes;
    }
}
