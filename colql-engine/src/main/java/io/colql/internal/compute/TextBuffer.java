package io.colql.internal.compute;

import java.util.Arrays;

/** Bytes of UTF-8 that are being put together. */
public final class TextBuffer {
    byte[] bytes = new byte[64];
    int size;

    void append(byte[] source, int from, int to) {
        int end = size + to - from;
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, 2 * size));
        }
        System.arraycopy(source, from, bytes, size, to - from);
        size = end;
    }
}
