package io.colql.internal.storage;

/**
 * Brings memory into the cache. Java has no instruction for that, so each method reads what will be needed in a loop so
 * short that its cache misses overlap, where those of the real work would each wait for the last.
 */
public final class Prefetch {
    private static final int LINE_BYTES = 64;
    private static final long UNLIKELY = 0x6A09_E667_F3BC_C908L;

    @SuppressWarnings("UnusedVariable") // That it might be written is enough.
    private static long kept;

    private Prefetch() {}

    /** Reads the blocks that have a pool's values from one code up to another, and where their arrays start. */
    static void blocks(ValuePool pool, int first, int end) {
        long mixed = 0;
        for (int code = first; code < end; code += PoolBlock.SIZE) {
            mixed += pool.block(code).bytes.length + pool.block(code).end(code);
        }
        keep(mixed);
    }

    /** Reads a block's values, as far as short ones reach. */
    static void values(PoolBlock block) {
        long mixed = 0;
        for (int slot = 0; slot < PoolBlock.SIZE; slot += LINE_BYTES / Integer.BYTES) {
            mixed += block.end(slot);
        }
        for (int at = 0; at < Math.min(block.bytes.length, PoolBlock.SIZE * LINE_BYTES); at += LINE_BYTES) {
            mixed += block.bytes[at];
        }
        keep(mixed);
    }

    /** Reads the values of some codes, which may lie anywhere: first where each starts, and then its first bytes. */
    public static void values(ValuePool pool, long[] codes, int from, int to) {
        long mixed = 0;
        // A null row's cell holds anything, which is taken for the last code.
        int last = pool.size() - 1;
        for (int i = from; last >= 0 && i < to; i++) {
            int code = Math.min((int) codes[i] & Integer.MAX_VALUE, last);
            mixed += pool.block(code).end(code) + pool.block(code).bytes.length;
        }
        for (int i = from; last >= 0 && i < to; i++) {
            int code = Math.min((int) codes[i] & Integer.MAX_VALUE, last);
            PoolBlock block = pool.block(code);
            int end = block.end(code);
            mixed += end == 0 ? 0 : block.bytes[end - 1] + block.bytes[Math.min(block.start(code), end - 1)];
        }
        keep(mixed);
    }

    /** Reads the elements of an array whose positions are in a part of another. */
    public static void elements(long[] array, int[] positions, int from, int to) {
        long mixed = 0;
        for (int i = from; i < to; i++) {
            mixed += array[positions[i]];
        }
        keep(mixed);
    }

    /** Keeps the compiler from dropping the reads. It all but never writes, since threads would fight over the line. */
    private static void keep(long mixed) {
        if (mixed == UNLIKELY) {
            kept = mixed;
        }
    }
}
