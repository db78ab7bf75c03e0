package io.colql.internal.util;

import it.unimi.dsi.fastutil.HashCommon;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/** Hashes with a seed drawn at start-up, so that no fixed set of keys collides. No result depends on a hash. */
public final class Hashing {
    private static final long SEED = new SplittableRandom().nextLong();
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Hashing() {}

    /** Returns a hash that differs for every key. */
    public static long of(long key) {
        return HashCommon.murmurHash3(key ^ SEED);
    }

    public static long of(byte[] bytes, int from, int to) {
        long hash = of(to - from);
        int position = from;
        for (; position + Long.BYTES <= to; position += Long.BYTES) {
            hash = of(hash ^ (long) LONGS.get(bytes, position));
        }
        long rest = 0;
        for (; position < to; position++) {
            rest = rest << Byte.SIZE | (bytes[position] & 0xFF);
        }
        return of(hash ^ rest);
    }

    public static long of(char[] chars, int from, int to) {
        long hash = (long) to - from;
        for (int position = from; position < to; ) {
            long four = 0;
            for (int end = Math.min(to, position + 4); position < end; position++) {
                four = four << Character.SIZE | chars[position];
            }
            hash = of(hash ^ four);
        }
        return hash;
    }

    /** Maps a hash's high half onto {@code [0, capacity)}, which need not be a power of two. */
    public static int slot(long hash, int capacity) {
        return (int) (((hash >>> Integer.SIZE) * capacity) >>> Integer.SIZE);
    }
}
