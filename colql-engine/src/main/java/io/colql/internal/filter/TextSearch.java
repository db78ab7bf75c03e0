package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Scratch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Finds a text inside values, or at their ends, many values at a time. Whatever it can neither rule out nor confirm goes
 * to the plain test. With case ignored, that includes each value beyond ASCII, whose case takes a table to fold.
 */
final class TextSearch implements BytesPredicate {
    /** A needle of up to so many bytes may be compared at each position. For a longer one that takes quadratic time. */
    static final int SHORT_BYTES = 64;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;

    private static final byte[] UNMARKED = new byte[Scratch.BYTES];

    private final BytesPredicate plain;
    private final byte[] needle;
    private final boolean atEnd;

    /** Whether the screen itself settles each value. */
    private final boolean confirms;

    /** If case is ignored, the bit of each byte that tells a small letter from its capital. */
    private final long caseBits;

    /** If case is ignored, the bit of each byte that marks it as no ASCII. */
    private final long unsureBits;

    /** Takes the plain test, and the bytes that it looks for: one or more, folded if it ignores case. */
    TextSearch(BytesPredicate plain, byte[] needle, boolean atEnd, boolean ignoresCase) {
        this(plain, needle, atEnd, ignoresCase, !atEnd && !ignoresCase && needle.length <= SHORT_BYTES);
    }

    /** Takes a plain test that asks more of a value than to have these bytes. */
    TextSearch(BytesPredicate plain, byte[] needle) {
        this(plain, needle, false, false, false);
    }

    private TextSearch(BytesPredicate plain, byte[] needle, boolean atEnd, boolean ignoresCase, boolean confirms) {
        this.plain = plain;
        this.needle = needle;
        this.atEnd = atEnd;
        this.confirms = confirms;
        this.caseBits = ignoresCase ? 0x20 * ONES : 0;
        this.unsureBits = ignoresCase ? TOPS : 0;
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return plain.test(bytes, from, to);
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        long possible = atEnd ? screenEnds(bytes, ends, first, count) : screen(bytes, from, ends, first, count);
        if (confirms) {
            return possible;
        }
        long found = 0;
        for (long rest = possible; rest != 0; rest &= rest - 1) {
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

    /** Returns a bit for each value that has the needle or, unless it confirms them, may have it. */
    private long screen(byte[] bytes, int from, int[] ends, int first, int count) {
        int end = ends[first + count - 1];
        long possible = 0;
        int value = 0;
        for (int window = from; window < end; window += Scratch.BYTES) {
            int size = Math.min(end - window, Scratch.BYTES);
            byte[] marks = markStarts(bytes, window, size, end);
            for (int at = 0, gap; at < size && (gap = Arrays.mismatch(marks, at, size, UNMARKED, at, size)) >= 0; ) {
                int start = window + at + gap;
                while (ends[first + value] <= start) {
                    value++;
                }
                boolean passes = !confirms || isAt(bytes, start, ends[first + value]);
                possible |= (passes ? 1L : 0) << value;
                at = (passes ? ends[first + value] : start + 1) - window;
            }
        }
        return possible;
    }

    private boolean isAt(byte[] bytes, int start, int end) {
        return end - start >= needle.length
                && Arrays.equals(bytes, start, start + needle.length, needle, 0, needle.length);
    }

    /**
     * Marks each position of a window that has the needle's first, middle and last bytes in their places, or is beyond ASCII
     * where that matters. The compiler vectorizes the loop only if all its arrays have the same index, hence the copies.
     */
    private byte[] markStarts(byte[] bytes, int window, int size, int end) {
        int last = needle.length - 1;
        byte[][] scratch = Scratch.bytes();
        byte[] firsts = copy(bytes, window, end, scratch[0]);
        byte[] middles = copy(bytes, window + last / 2, end, scratch[1]);
        byte[] lasts = copy(bytes, window + last, end, scratch[2]);
        byte firstByte = needle[0];
        byte middleByte = needle[last / 2];
        byte lastByte = needle[last];
        byte compared = (byte) ~caseBits;
        byte unsure = (byte) unsureBits;
        for (int i = 0; i < size; i++) {
            int difference = ((firsts[i] ^ firstByte) | (middles[i] ^ middleByte) | (lasts[i] ^ lastByte)) & compared;
            firsts[i] = (byte) ((((difference - 1) & ~difference) | (firsts[i] & unsure)) & 0x80);
        }
        return firsts;
    }

    /** Copies as much as fits. What was there before stays behind it, and can only make a mark too many. */
    private static byte[] copy(byte[] bytes, int from, int to, byte[] out) {
        if (from < to) {
            System.arraycopy(bytes, from, out, 0, Math.min(to - from, out.length));
        }
        return out;
    }
}
