package io.colql.internal.filter;

import io.colql.internal.expression.Operator;
import io.colql.internal.storage.BytesPredicate;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Tests of UTF-8 text where it lies, without decoding it into a string. */
final class TextMatchers {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private TextMatchers() {}

    /** Returns the test of a range operator, in the order of unsigned bytes. */
    static BytesPredicate comparing(Operator operator, List<byte[]> bounds) {
        byte[] first = bounds.get(0);
        // The least value above another is that one and a zero byte.
        byte[] last = bounds.get(bounds.size() - 1);
        byte[] next = Arrays.copyOf(last, last.length + 1);
        return switch (operator) {
            case GT -> (bytes, from, to) -> isBelow(bytes, from, to, next) == 0;
            case GTE -> (bytes, from, to) -> isBelow(bytes, from, to, first) == 0;
            case LT -> (bytes, from, to) -> isBelow(bytes, from, to, first) != 0;
            case LTE -> (bytes, from, to) -> isBelow(bytes, from, to, next) != 0;
            case BETWEEN ->
                (bytes, from, to) -> (isBelow(bytes, from, to, next) & ~isBelow(bytes, from, to, first)) != 0;
            default -> throw new IllegalArgumentException("Not a range: " + operator);
        };
    }

    static BytesPredicate matching(Operator operator, String text) {
        byte[] exact = text.getBytes(StandardCharsets.UTF_8);
        int[] folded = text.codePoints().map(TextMatchers::fold).toArray();
        return switch (operator) {
            case STARTS_WITH -> (bytes, from, to) -> to - from >= exact.length && occursAt(bytes, from, exact);
            case ENDS_WITH ->
                (bytes, from, to) -> to - from >= exact.length && occursAt(bytes, to - exact.length, exact);
            case CONTAINS -> (bytes, from, to) -> contains(bytes, from, to, exact);
            case EQ_IGNORE_CASE -> (bytes, from, to) -> endOfMatch(bytes, from, to, folded) == to;
            case STARTS_WITH_IGNORE_CASE -> (bytes, from, to) -> endOfMatch(bytes, from, to, folded) >= 0;
            case ENDS_WITH_IGNORE_CASE -> (bytes, from, to) -> endsWith(bytes, from, to, folded);
            case CONTAINS_IGNORE_CASE -> (bytes, from, to) -> contains(bytes, from, to, folded);
            default -> throw new IllegalArgumentException("Not a text match: " + operator);
        };
    }

    /** Returns 1 or 0. It reads eight bytes at a time, and does not branch on the answer, which would be a guess. */
    private static int isBelow(byte[] bytes, int from, int to, byte[] bound) {
        int common = Math.min(to - from, bound.length);
        long left = 0;
        long right = 0;
        if (common < Long.BYTES) {
            for (int at = 0; at < common; at++) {
                left = left << Byte.SIZE | (bytes[from + at] & 0xFF);
                right = right << Byte.SIZE | (bound[at] & 0xFF);
            }
        } else {
            left = (long) WORDS.get(bytes, from);
            right = (long) WORDS.get(bound, 0);
            // The last word may overlap the one before it, where the two are known to agree.
            for (int at = 0; left == right && at < common - Long.BYTES; ) {
                at = Math.min(at + Long.BYTES, common - Long.BYTES);
                left = (long) WORDS.get(bytes, from + at);
                right = (long) WORDS.get(bound, at);
            }
        }
        return left == right ? (to - from - bound.length) >>> 31 : (int) RangeKernel.borrow(left, right);
    }

    private static boolean occursAt(byte[] bytes, int at, byte[] needle) {
        return Arrays.equals(bytes, at, at + needle.length, needle, 0, needle.length);
    }

    private static boolean contains(byte[] bytes, int from, int to, byte[] needle) {
        if (needle.length == 0) {
            return true;
        }
        int last = needle.length - 1;
        for (int at = from; at < to - last; at++) {
            if (((bytes[at] ^ needle[0]) | (bytes[at + last] ^ needle[last])) == 0 && occursAt(bytes, at, needle)) {
                return true;
            }
        }
        return false;
    }

    private static boolean contains(byte[] bytes, int from, int to, int[] folded) {
        for (int at = from; at <= to - folded.length; at++) {
            if ((at == to || !continues(bytes[at])) && endOfMatch(bytes, at, to, folded) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean endsWith(byte[] bytes, int from, int to, int[] folded) {
        int at = to;
        for (int points = 0; points < folded.length && at > from; ) {
            points += continues(bytes[--at]) ? 0 : 1;
        }
        return endOfMatch(bytes, at, to, folded) == to;
    }

    /** Returns where the folded code points end if they occur at {@code at}, and otherwise -1. */
    private static int endOfMatch(byte[] bytes, int at, int to, int[] folded) {
        for (int expected : folded) {
            if (at == to) {
                return -1;
            }
            int point = bytes[at++];
            if (point < 0) {
                int length = Integer.numberOfLeadingZeros(~point << 24);
                point &= 0x7F >>> length;
                while (--length > 0) {
                    point = point << 6 | (bytes[at++] & 0x3F);
                }
            }
            if (fold(point) != expected) {
                return -1;
            }
        }
        return at;
    }

    private static boolean continues(byte unit) {
        return (unit & 0xC0) == 0x80;
    }

    /** Goes through upper case, so that letters with two lower cases, such as the Greek sigma, meet. */
    private static int fold(int point) {
        return Character.toLowerCase(Character.toUpperCase(point));
    }
}
