package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds a text inside values, or at their ends, eight bytes at a time. It only screens: whatever it cannot rule out goes
 * to the plain test. With case ignored, that includes each value beyond ASCII, whose case takes a table to fold.
 */
final class TextSearch implements BytesPredicate {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;

    private final BytesPredicate plain;
    private final byte[] needle;
    private final boolean atEnd;

    /** If case is ignored, the bit of each byte that tells a small letter from its capital. */
    private final long caseBits;

    /** If case is ignored, the bit of each byte that marks it as no ASCII. */
    private final long unsureBits;

    /** Takes the plain test, and the bytes that it looks for: one or more, folded if it ignores case. */
    TextSearch(BytesPredicate plain, byte[] needle, boolean atEnd, boolean ignoresCase) {
        this.plain = plain;
        this.needle = needle;
        this.atEnd = atEnd;
        this.caseBits = ignoresCase ? 0x20 * ONES : 0;
        this.unsureBits = ignoresCase ? TOPS : 0;
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return plain.test(bytes, from, to);
    }

    @Override
    public long testRun(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        long found = 0;
        for (long rest = atEnd ? screenEnds(bytes, ends, first, count) : screen(bytes, from, ends, first, count);
                rest != 0;
                rest &= rest - 1) {
            int value = Long.numberOfTrailingZeros(rest);
            found |= (plain.test(bytes, value == 0 ? from : ends[first + value - 1], ends[first + value]) ? 1L : 0)
                    << value;
        }
        return found;
    }

    /** Returns a bit for each value whose last word may be the needle's. */
    private long screenEnds(byte[] bytes, int[] ends, int first, int count) {
        int length = Math.min(needle.length, Long.BYTES);
        long compared = -1L << (Byte.SIZE * (Long.BYTES - length));
        long wanted = 0;
        for (int at = needle.length - length; at < needle.length; at++) {
            wanted = wanted >>> Byte.SIZE | (long) needle[at] << (Long.SIZE - Byte.SIZE);
        }
        wanted |= caseBits;
        long possible = 0;
        for (int value = 0; value < count; value++) {
            int end = ends[first + value];
            long word = end < Long.BYTES ? wanted : (long) WORDS.get(bytes, end - Long.BYTES);
            if ((((word | caseBits) ^ wanted) & compared) == 0 || (word & unsureBits & compared) != 0) {
                possible |= 1L << value;
            }
        }
        return possible;
    }

    /** Returns a bit for each value with a place where the needle's first, middle and last byte fit. It reads across values. */
    private long screen(byte[] bytes, int from, int[] ends, int first, int count) {
        int last = needle.length - 1;
        int middle = needle.length / 2;
        long firsts = (needle[0] & 0xFF) * ONES | caseBits;
        long middles = (needle[middle] & 0xFF) * ONES | caseBits;
        long lasts = (needle[last] & 0xFF) * ONES | caseBits;
        int end = ends[first + count - 1];
        int readable = Math.min(end, bytes.length - last - (Long.BYTES - 1));
        long possible = 0;
        int value = 0;
        int at = from;
        for (; at < readable; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long differences = ((word | caseBits) ^ firsts)
                    | (((long) WORDS.get(bytes, at + middle) | caseBits) ^ middles)
                    | (((long) WORDS.get(bytes, at + last) | caseBits) ^ lasts);
            // The top bit of each byte that is zero, and perhaps of some after it.
            for (long hits = ((differences - ONES) & ~differences & TOPS) | (word & unsureBits);
                    hits != 0;
                    hits &= hits - 1) {
                int hit = Math.min(at + Long.numberOfTrailingZeros(hits) / Byte.SIZE, end - 1);
                while (ends[first + value] <= hit) {
                    value++;
                }
                possible |= 1L << value;
            }
        }
        // The array ends too soon to read words for these.
        for (value = count - 1; value >= 0 && ends[first + value] > at; value--) {
            possible |= 1L << value;
        }
        return possible;
    }
}
