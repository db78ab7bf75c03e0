package io.colql.internal.util;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Reads UTF-8 text, where it lies, with each code point's case folded. The default locale plays no part. */
public final class CaseFolding {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long TOPS = 0x8080_8080_8080_8080L;

    private CaseFolding() {}

    /** Goes through upper case, so that letters with two lower cases, such as the Greek sigma, meet. */
    public static int fold(int point) {
        return Character.toLowerCase(Character.toUpperCase(point));
    }

    /** Returns all the code points that fold to one that is folded. */
    public static int[] foldingTo(int folded) {
        return IntStream.concat(
                        IntStream.of(folded),
                        Unfolded.POINTS.getOrDefault(folded, IntList.of()).intStream())
                .toArray();
    }

    /** A class of its own, so that only a search pays for making the table. */
    private static final class Unfolded {
        /** Unicode has letters with a case in its first two planes only. */
        static final int CASED_POINTS = 0x2_0000;

        static final Int2ObjectMap<IntList> POINTS = new Int2ObjectOpenHashMap<>();

        static {
            for (int point = 0; point < CASED_POINTS; point++) {
                if (fold(point) != point) {
                    POINTS.computeIfAbsent(fold(point), folded -> new IntArrayList(2))
                            .add(point);
                }
            }
        }

        private Unfolded() {}
    }

    public static byte[] fold(String text) {
        int[] points = text.codePoints().map(CaseFolding::fold).toArray();
        return new String(points, 0, points.length).getBytes(StandardCharsets.UTF_8);
    }

    public static boolean isAscii(byte[] bytes, int from, int to) {
        long bits = 0;
        for (; from <= to - Long.BYTES; from += Long.BYTES) {
            bits |= (long) WORDS.get(bytes, from);
        }
        for (; from < to; from++) {
            bits |= bytes[from];
        }
        return (bits & TOPS) == 0;
    }

    /** Returns how many bytes the code point has that begins with this one. */
    public static int lengthOf(byte first) {
        return first >= 0 ? 1 : Integer.numberOfLeadingZeros(~first << 24);
    }

    /** Returns whether a byte is not the first of its code point. */
    public static boolean continues(byte unit) {
        return (unit & 0xC0) == 0x80;
    }

    /** Returns the folded code point at a position. */
    public static int foldedAt(byte[] bytes, int at) {
        int point = bytes[at];
        if (point >= 0) {
            return (char) (point - 'A') <= 'Z' - 'A' ? point + ('a' - 'A') : point;
        }
        return fold(pointAt(bytes, at));
    }

    /** Returns the code point at a position, as it is. */
    public static int pointAt(byte[] bytes, int at) {
        int point = bytes[at];
        if (point >= 0) {
            return point;
        }
        int length = lengthOf(bytes[at]);
        point &= 0x7F >>> length;
        for (int i = 1; i < length; i++) {
            point = point << 6 | (bytes[at + i] & 0x3F);
        }
        return point;
    }

    /** Returns how many bytes a code point takes. */
    public static int encodedLength(int point) {
        return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x1_0000 ? 3 : 4;
    }

    /** Returns one of those bytes, unsigned. */
    public static int encodedByte(int point, int length, int index) {
        int bits = point >>> (6 * (length - 1 - index));
        return length == 1 ? point : index == 0 ? (0xFF00 >>> length | bits) & 0xFF : 0x80 | (bits & 0x3F);
    }

    /** Compares two texts by their folded code points. */
    public static int compare(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
        // Neighbours in an order begin alike, and bytes that are the same need no folding.
        int same = Arrays.mismatch(left, leftFrom, leftTo, right, rightFrom, rightTo);
        if (same < 0) {
            return 0;
        }
        while (same > 0 && leftFrom + same < leftTo && continues(left[leftFrom + same])) {
            same--;
        }
        leftFrom += same;
        rightFrom += same;
        while (leftFrom < leftTo && rightFrom < rightTo) {
            int order = foldedAt(left, leftFrom) - foldedAt(right, rightFrom);
            if (order != 0) {
                return order;
            }
            leftFrom += lengthOf(left[leftFrom]);
            rightFrom += lengthOf(right[rightFrom]);
        }
        return (leftTo - leftFrom) - (rightTo - rightFrom);
    }

    /** Compares a text's folded bytes with a bound, which need not be UTF-8. */
    public static int compare(byte[] bytes, int from, int to, byte[] bound) {
        int matched = 0;
        for (; from < to; from += lengthOf(bytes[from])) {
            int point = foldedAt(bytes, from);
            for (int i = 0, length = encodedLength(point); i < length; i++) {
                int order = matched == bound.length ? 1 : encodedByte(point, length, i) - (bound[matched++] & 0xFF);
                if (order != 0) {
                    return order;
                }
            }
        }
        return matched - bound.length;
    }
}
