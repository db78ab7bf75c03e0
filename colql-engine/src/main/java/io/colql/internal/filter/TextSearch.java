package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Finds a text inside values, or at their ends, a run of values at a time. It only screens: whatever it cannot rule out goes
 * to the plain test. With case ignored, that includes each value beyond ASCII, whose case takes a table to fold.
 */
final class TextSearch implements BytesPredicate {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;

    /** A longer run is not worth its copy. */
    private static final int LONGEST_RUN = 1 << 16;

    private final BytesPredicate plain;
    private final byte[] needle;
    private final boolean atEnd;

    /** The needle as a run spells it. */
    private final String sought;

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
        byte[] spelt = needle.clone();
        for (int at = 0; at < spelt.length; at++) {
            spelt[at] |= (byte) caseBits;
        }
        this.sought = new String(spelt, StandardCharsets.ISO_8859_1);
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

    /**
     * Returns a bit for each value in which the needle may start. The run is searched as one string of Latin-1, since the JVM
     * has vector instructions for that and none for bytes.
     */
    private long screen(byte[] bytes, int from, int[] ends, int first, int count) {
        int length = ends[first + count - 1] - from;
        if (length > LONGEST_RUN) {
            return -1L >>> -count;
        }
        long possible = 0;
        String run;
        if (caseBits == 0) {
            run = new String(bytes, from, length, StandardCharsets.ISO_8859_1);
        } else {
            byte[] copy = Arrays.copyOfRange(bytes, from, from + length + Long.BYTES);
            long tops = 0;
            for (int at = 0; at < length; at += Long.BYTES) {
                long word = (long) WORDS.get(copy, at);
                tops |= word;
                WORDS.set(copy, at, word | caseBits);
            }
            possible = (tops & TOPS) == 0 ? 0 : beyondAscii(bytes, from, ends, first, count);
            run = new String(copy, 0, length, StandardCharsets.ISO_8859_1);
        }
        for (int value = 0, hit = run.indexOf(sought);
                hit >= 0;
                hit = run.indexOf(sought, ends[first + value] - from)) {
            while (ends[first + value] <= from + hit) {
                value++;
            }
            possible |= 1L << value;
        }
        return possible;
    }

    private static long beyondAscii(byte[] bytes, int from, int[] ends, int first, int count) {
        long values = 0;
        for (int value = 0, at = from; value < count; value++) {
            int signs = 0;
            while (at < ends[first + value]) {
                signs |= bytes[at++];
            }
            values |= (long) (signs >>> 31) << value;
        }
        return values;
    }
}
