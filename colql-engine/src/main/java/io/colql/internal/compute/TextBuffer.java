package io.colql.internal.compute;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Bytes of UTF-8 that are being put together. */
public final class TextBuffer {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final long ONES = 0x0101_0101_0101_0101L;
    static final long TOPS = 0x8080_8080_8080_8080L;

    /** It has room for a word beyond its size. */
    byte[] bytes = new byte[64];

    int size;

    void append(byte[] source, int from, int to) {
        int end = size + to - from;
        if (end + Long.BYTES > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end + Long.BYTES, 2 * size));
        }
        System.arraycopy(source, from, bytes, size, to - from);
        size = end;
    }
}
