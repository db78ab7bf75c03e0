package io.colql.internal.util;

/** Keeps the compiler from dropping reads whose only purpose is to bring memory into the cache. */
public final class Blackhole {
    private static final long UNLIKELY = 0x6A09_E667_F3BC_C908L;

    @SuppressWarnings("UnusedVariable") // That it might be written is enough.
    private static long kept;

    private Blackhole() {}

    /** Takes a mix of what was read. It all but never writes, since threads would fight over the cache line. */
    public static void consume(long mixed) {
        if (mixed == UNLIKELY) {
            kept = mixed;
        }
    }
}
