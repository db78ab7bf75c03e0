package io.colql.internal.storage;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The bytes of a collection, which is interned as one value. Each element is its length and then its bytes. A length
 * below 128 takes one byte, and any other four, big-endian, with the top bit set.
 */
public final class Elements {
    private static final int LONG_FORM = 1 << 31;

    private Elements() {}

    public static byte[] join(List<byte[]> elements) {
        ByteBuffer bytes = ByteBuffer.allocate((int) sizeOf(elements));
        for (byte[] element : elements) {
            if (element.length <= Byte.MAX_VALUE) {
                bytes.put((byte) element.length);
            } else {
                bytes.putInt(element.length | LONG_FORM);
            }
            bytes.put(element);
        }
        return bytes.array();
    }

    public static long sizeOf(List<byte[]> elements) {
        long size = 0;
        for (byte[] element : elements) {
            size += element.length + (element.length <= Byte.MAX_VALUE ? 1L : Integer.BYTES);
        }
        return size;
    }

    /** Returns where the bytes start of the element that is at a position. */
    public static int start(byte[] bytes, int at) {
        return at + (bytes[at] >= 0 ? 1 : Integer.BYTES);
    }

    /** Returns where they end, which is the position of the next. */
    public static int end(byte[] bytes, int at) {
        return start(bytes, at)
                + (bytes[at] >= 0 ? bytes[at] : ByteBuffer.wrap(bytes).getInt(at) & ~LONG_FORM);
    }
}
