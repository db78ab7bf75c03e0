package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds the values that end with a text. Their last words rule out most, and the others go to the plain test. With case
 * ignored, that includes each value that ends beyond ASCII.
 */
final class TextEnding implements BytesPredicate {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;

    private final BytesPredicate plain;

    /** The bits of a last word that the text covers, and what they must be. */
    private final long compared;

    private final long wanted;

    /** If case is ignored, the bit of each byte that tells a small letter from its capital. */
    private final long caseBits;

    /** If case is ignored, the bit of each byte that marks it as no ASCII. */
    private final long unsureBits;

    /** Takes the plain test, and the bytes that it looks for: one or more, folded if it ignores case. */
    TextEnding(BytesPredicate plain, byte[] ending, boolean ignoresCase) {
        this.plain = plain;
        this.caseBits = ignoresCase ? 0x20 * ONES : 0;
        this.unsureBits = ignoresCase ? TOPS : 0;
        int length = Math.min(ending.length, Long.BYTES);
        this.compared = -1L << (Byte.SIZE * (Long.BYTES - length));
        long word = 0;
        for (int at = ending.length - length; at < ending.length; at++) {
            word = word >>> Byte.SIZE | (long) ending[at] << (Long.SIZE - Byte.SIZE);
        }
        this.wanted = word | caseBits;
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return plain.test(bytes, from, to);
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        long possible = 0;
        for (int value = 0; value < count; value++) {
            int end = ends[first + value];
            long word = end < Long.BYTES ? wanted : (long) WORDS.get(bytes, end - Long.BYTES);
            if ((((word | caseBits) ^ wanted) & compared) == 0 || (word & unsureBits & compared) != 0) {
                possible |= 1L << value;
            }
        }
        return plain.testAmong(possible, bytes, from, ends, first);
    }
}
