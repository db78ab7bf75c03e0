package io.colql.internal.storage;

import io.colql.internal.util.CaseFolding;
import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive pool values, back to back. The writer replaces a block that must grow while readers look on, which is
 * safe because its fields are final.
 */
final class PoolBlock {
    static final int SHIFT = Tuning.POOL_BLOCK_SHIFT;

    static final int SIZE = 1 << SHIFT;

    /** The first values of a column keep their strings, so that reading a column of few values allocates nothing. */
    private static final int CACHED_CODES = 4 * SIZE;

    private static final int CACHED_LENGTH = 64;
    /** What a value costs beside its bytes, roughly. */
    static final int ENTRY_OVERHEAD = 12;

    private static final int OBJECT_BYTES = 48;

    final byte[] bytes;
    private final int[] ends;
    private final @Nullable String @Nullable [] strings;

    /** How many leading bytes all values have in common, once the block is full; until then 0. */
    private final int shared;

    /** Whether it is full, and all its bytes are ASCII. */
    final boolean isAscii;

    // The bounds of the values' heads, once the block is full. They let a search for the first or last few values skip
    // most blocks.
    private final long leastHead;
    private final long greatestHead;

    PoolBlock(int firstCode) {
        this(new byte[0], new int[SIZE], firstCode < CACHED_CODES ? new String[SIZE] : null);
    }

    private PoolBlock(byte[] bytes, int[] ends, @Nullable String @Nullable [] strings) {
        this.bytes = bytes;
        this.ends = ends;
        this.strings = strings;
        this.shared = 0;
        this.isAscii = false;
        this.leastHead = Heads.BELOW_ALL;
        this.greatestHead = Heads.ABOVE_ALL;
    }

    /** Creates a twin of a full block that knows what its values have in common. */
    private PoolBlock(PoolBlock full) {
        this.bytes = full.bytes;
        this.ends = full.ends;
        this.strings = full.strings;
        this.shared = full.sharedBytes();
        this.isAscii = CaseFolding.isAscii(bytes, 0, bytes.length);
        long least = Heads.ABOVE_ALL;
        long greatest = Heads.BELOW_ALL;
        for (int slot = 0; slot < SIZE; slot++) {
            long head = Heads.of(bytes, full.start(slot) + shared, ends[slot]);
            least = Math.min(least, head);
            greatest = Math.max(greatest, head);
        }
        this.leastHead = least;
        this.greatestHead = greatest;
    }

    int start(int code) {
        int slot = code & (SIZE - 1);
        return slot == 0 ? 0 : ends[slot - 1];
    }

    int end(int code) {
        return ends[code & (SIZE - 1)];
    }

    boolean mayMatch(BytesPredicate predicate) {
        return predicate.mayMatch(bytes, shared, leastHead, greatestHead);
    }

    /** Returns a bit, at its code's place in a word, for each of up to 64 values that passes a test. */
    long test(int first, int end, BytesPredicate predicate) {
        return predicate.testAdjacent(bytes, start(first), ends, first & (SIZE - 1), end - first, shared) << first;
    }

    /** Returns roughly what a value costs. */
    long weight(int code) {
        return (long) end(code) - start(code) + ENTRY_OVERHEAD;
    }

    /** Stores the next value, and returns the block that holds it: this one or a resized copy. */
    PoolBlock append(int code, byte[] source, int from, int to) {
        int slot = code & (SIZE - 1);
        int start = start(code);
        int end = start + to - from;
        PoolBlock block = this;
        if (slot == SIZE - 1) {
            block = new PoolBlock(Arrays.copyOf(bytes, end), ends, strings);
        } else if (end > bytes.length) {
            block = new PoolBlock(Arrays.copyOf(bytes, (int) Math.min(2L * end + 64, 1 << 30)), ends, strings);
        }
        System.arraycopy(source, from, block.bytes, start, to - from);
        ends[slot] = end;
        if (strings != null) {
            // A write that failed may have used this code for another value.
            strings[slot] = null;
        }
        return slot == SIZE - 1 ? new PoolBlock(block) : block;
    }

    private int sharedBytes() {
        int length = end(0);
        for (int slot = 1; slot < SIZE && length > 0; slot++) {
            length = Math.min(length, end(slot) - start(slot));
            int differs = Arrays.mismatch(bytes, 0, length, bytes, start(slot), start(slot) + length);
            length = differs < 0 ? length : differs;
        }
        return length;
    }

    String text(int code) {
        String text = strings == null ? null : strings[code & (SIZE - 1)];
        if (text == null) {
            int start = start(code);
            text = new String(bytes, start, end(code) - start, StandardCharsets.UTF_8);
            if (strings != null && text.length() <= CACHED_LENGTH) {
                strings[code & (SIZE - 1)] = text;
            }
        }
        return text;
    }

    /** Returns whether both are states of one block. */
    boolean isSameAs(PoolBlock other) {
        return ends == other.ends;
    }

    long heapBytes() {
        long cache = strings == null ? 0 : HeapSize.ofArray(SIZE, HeapSize.REFERENCE);
        return OBJECT_BYTES + HeapSize.ofArray(bytes.length, 1) + HeapSize.of(ends) + cache;
    }
}
