package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;

/**
 * The different values of an interned column, as byte strings numbered in order of arrival. This is one version's
 * view: later versions append to the same arrays, past its {@link #size()}.
 */
public final class Dictionary implements Journaled {
    /** What a value costs beside its bytes, roughly. */
    static final int ENTRY_OVERHEAD = 12;

    final DictionaryBlock[] blocks;
    final CodeTable codes;
    final int size;
    /** The bytes of all values, with their overhead. */
    final long weight;
    /** The weight when the column was last searched for dead values. */
    final long sweptWeight;
    /** The cells overwritten since then. Each may have left a dead value. */
    final long overwritten;

    Dictionary(DictionaryBlock[] blocks, CodeTable codes, int size, long weight, long sweptWeight, long overwritten) {
        this.blocks = blocks;
        this.codes = codes;
        this.size = size;
        this.weight = weight;
        this.sweptWeight = sweptWeight;
        this.overwritten = overwritten;
    }

    static Dictionary empty() {
        return new Dictionary(new DictionaryBlock[0], new CodeTable(0), 0, 0, 0, 0);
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
        long worthwhile = (Layout.TINY ? 256 : 32_768) + rows / 4L;
        boolean grown = weight - sweptWeight > Math.max(sweptWeight / 2, worthwhile);
        return overwritten > 0 && (grown || (overwritten > rows / 2 && weight > worthwhile));
    }

    Dictionary swept() {
        return new Dictionary(blocks, codes, size, weight, weight, 0);
    }

    @Override
    public void commit() {
        codes.commit();
    }

    @Override
    public void rollBack() {
        codes.rollBack();
        Arrays.fill(blocks, blockCount(), blocks.length, null);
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
