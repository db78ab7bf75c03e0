package io.colql.internal.filter;

import io.colql.internal.expression.Operator;
import io.colql.internal.storage.BytesPredicate;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Tests of UTF-8 text where it lies, without decoding it into a string. */
final class TextMatchers {
    private TextMatchers() {}

    /** Returns the test of a range operator, in the order of unsigned bytes. */
    static BytesPredicate comparing(Operator operator, List<byte[]> bounds) {
        byte[] first = bounds.get(0);
        // The least value above another is that one and a zero byte.
        byte[] last = bounds.get(bounds.size() - 1);
        byte[] next = Arrays.copyOf(last, last.length + 1);
        return switch (operator) {
            case GT -> new TextRange(next, null);
            case GTE -> new TextRange(first, null);
            case LT -> new TextRange(new byte[0], first);
            case LTE -> new TextRange(new byte[0], next);
            case BETWEEN -> new TextRange(first, next);
            default -> throw new IllegalArgumentException("Not a range: " + operator);
        };
    }

    static BytesPredicate matching(Operator operator, String text) {
        byte[] exact = text.getBytes(StandardCharsets.UTF_8);
        int[] folded = text.codePoints().map(TextMatchers::fold).toArray();
        return switch (operator) {
            case STARTS_WITH -> startingWith(exact);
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

    private static BytesPredicate startingWith(byte[] prefix) {
        // No UTF-8 has this byte, so whatever starts with the prefix is below it.
        byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
        end[prefix.length] = (byte) 0xFF;
        return new TextRange(prefix, end);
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
