package io.colql.internal.util;

import org.jspecify.annotations.Nullable;

/** Estimates heap sizes, for a JVM with compressed references. */
public final class HeapSize {
    public static final int REFERENCE = 4;
    private static final int ARRAY_HEADER = 16;

    private HeapSize() {}

    public static long ofArray(long length, int elementBytes) {
        return (ARRAY_HEADER + length * elementBytes + 7) & -8;
    }

    public static long of(long @Nullable [] array) {
        return array == null ? 0 : ofArray(array.length, Long.BYTES);
    }

    public static long of(int[] array) {
        return ofArray(array.length, Integer.BYTES);
    }
}
