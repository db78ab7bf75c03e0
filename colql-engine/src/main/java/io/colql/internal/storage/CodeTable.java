package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pool value's code: an open-addressed table that readers probe while the writer adds to it. A slot is
 * one {@code int}, so a reader sees it empty or whole, and skips a code past the end of its own pool. The bits
 * that the code does not need hold part of the hash, which spares most comparisons.
 */
final class CodeTable implements Journaled {
    private final int[] slots;
    private final int codeMask;
    private boolean published;

    /** A larger table that the writer fills little by little, so that no write has to hash all values. */
    private @Nullable CodeTable successor;

    /** The successor has the codes below this. */
    private int movedCodes;

    /** The slots filled since the last commit, once readers can see this table. */
    private @Nullable IntArrayList journal;

    /** Creates a table with room for two fifths more than this many values. */
    CodeTable(int values) {
        this.slots = new int[(int) Math.min(Math.max(16, 7L * values / 4), Integer.MAX_VALUE - 8)];
        this.codeMask = -1 >>> Integer.numberOfLeadingZeros(slots.length);
    }

    boolean hasRoomFor(int values) {
        return values <= slots.length - slots.length / 5;
    }

    boolean isFillingUp(int values) {
        return values > slots.length - slots.length / 5 - slots.length / 16;
    }

    /** Adds the next few of a pool's values to the successor, or all that are left, and returns it. */
    CodeTable fillSuccessor(PoolBlock[] blocks, int size, int most) {
        CodeTable next = successor == null ? new CodeTable(Math.max(size, slots.length - slots.length / 5)) : successor;
        successor = next;
        for (int end = (int) Math.min(size, (long) movedCodes + most); movedCodes < end; movedCodes++) {
            PoolBlock block = blocks[movedCodes >>> PoolBlock.SHIFT];
            next.add(Hashing.of(block.bytes, block.start(movedCodes), block.end(movedCodes)), movedCodes);
        }
        return next;
    }

    /** Returns the finished successor, which is no longer this table's to keep. */
    CodeTable handOver(PoolBlock[] blocks, int size) {
        CodeTable next = fillSuccessor(blocks, size, size);
        dropSuccessorBeyond(-1);
        return next;
    }

    /** Forgets the successor if it has more codes than this, since those of a failed write are given out again. */
    void dropSuccessorBeyond(int size) {
        if (movedCodes > size) {
            successor = null;
            movedCodes = 0;
        }
    }

    int find(PoolBlock[] blocks, int size, long hash, byte[] value, int from, int to) {
        int tag = (int) hash & ~codeMask;
        for (int slot = Hashing.slot(hash, slots.length); ; slot = next(slot)) {
            int entry = slots[slot];
            if (entry == 0) {
                return -1;
            }
            int code = (entry & codeMask) - 1;
            if ((entry & ~codeMask) == tag && code < size) {
                PoolBlock block = blocks[code >>> PoolBlock.SHIFT];
                if (Arrays.equals(block.bytes, block.start(code), block.end(code), value, from, to)) {
                    return code;
                }
            }
        }
    }

    void add(long hash, int code) {
        int slot = Hashing.slot(hash, slots.length);
        while (slots[slot] != 0) {
            slot = next(slot);
        }
        if (published) {
            if (journal == null) {
                journal = new IntArrayList();
            }
            journal.add(slot);
        }
        slots[slot] = ((int) hash & ~codeMask) | (code + 1);
    }

    private int next(int slot) {
        return slot + 1 == slots.length ? 0 : slot + 1;
    }

    @Override
    public void commit() {
        published = true;
        journal = null;
    }

    @Override
    public void rollBack() {
        // No committed value probed past these slots, since they were empty when it was added.
        for (int i = 0; journal != null && i < journal.size(); i++) {
            slots[journal.getInt(i)] = 0;
        }
        journal = null;
    }

    long bytes() {
        CodeTable next = successor;
        return HeapSize.of(slots) + (next == null ? 0 : next.bytes());
    }
}
