package io.colql.internal.filter;

import io.colql.internal.expression.Operator;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.util.CaseFolding;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Tests of UTF-8 text where it lies, without decoding it into a string. */
final class TextMatchers {
    private TextMatchers() {}

    /** Returns the test of a range operator, in the order of unsigned bytes. Folded bounds are compared with folded text. */
    static BytesPredicate comparing(Operator operator, List<byte[]> bounds, boolean folded) {
        byte[] first = bounds.get(0);
        byte[] next = TextInterval.next(bounds.get(bounds.size() - 1));
        return new TextRange(
                switch (operator) {
                    case GT -> new TextInterval(next, null, folded);
                    case GTE -> new TextInterval(first, null, folded);
                    case LT -> new TextInterval(new byte[0], first, folded);
                    case LTE -> new TextInterval(new byte[0], next, folded);
                    case BETWEEN -> new TextInterval(first, next, folded);
                    default -> throw new IllegalArgumentException("Not a range: " + operator);
                });
    }

    static BytesPredicate matching(Operator operator, String text) {
        BytesPredicate plain = plainly(operator, text);
        boolean atEnd = operator == Operator.ENDS_WITH || operator == Operator.ENDS_WITH_IGNORE_CASE;
        boolean ignoresCase = operator == Operator.CONTAINS_IGNORE_CASE || operator == Operator.ENDS_WITH_IGNORE_CASE;
        if (text.isEmpty() || plain instanceof TextRange) {
            return plain;
        }
        byte[] needle = ignoresCase ? CaseFolding.fold(text) : text.getBytes(StandardCharsets.UTF_8);
        if (atEnd) {
            return new TextEnding(plain, needle, ignoresCase);
        }
        int[] folded = text.codePoints().map(CaseFolding::fold).toArray();
        BytesPredicate startsWith = ignoresCase
                ? (bytes, from, to) -> !CaseFolding.continues(bytes[from]) && endOfMatch(bytes, from, to, folded) >= 0
                : (bytes, from, to) -> to - from >= needle.length && occursAt(bytes, from, needle);
        return new TextSearch(plain, text, ignoresCase, startsWith);
    }

    private static BytesPredicate plainly(Operator operator, String text) {
        byte[] exact = text.getBytes(StandardCharsets.UTF_8);
        return switch (operator) {
            case STARTS_WITH -> new TextRange(TextInterval.startingWith(exact, false));
            case ENDS_WITH ->
                (bytes, from, to) -> to - from >= exact.length && occursAt(bytes, to - exact.length, exact);
            case CONTAINS ->
                exact.length > TextSearch.SHORT_BYTES
                        ? new Needle(text, false)
                        : (bytes, from, to) -> contains(bytes, from, to, exact);
            case EQ_IGNORE_CASE -> new TextRange(TextInterval.of(CaseFolding.fold(text), true));
            case STARTS_WITH_IGNORE_CASE -> new TextRange(TextInterval.startingWith(CaseFolding.fold(text), true));
            case ENDS_WITH_IGNORE_CASE -> {
                int[] folded = text.codePoints().map(CaseFolding::fold).toArray();
                yield (bytes, from, to) -> endsWith(bytes, from, to, folded);
            }
            case CONTAINS_IGNORE_CASE -> new Needle(text, true);
            default -> throw new IllegalArgumentException("Not a text match: " + operator);
        };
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

    private static boolean endsWith(byte[] bytes, int from, int to, int[] folded) {
        int at = to;
        for (int points = 0; points < folded.length && at > from; ) {
            points += CaseFolding.continues(bytes[--at]) ? 0 : 1;
        }
        return endOfMatch(bytes, at, to, folded) == to;
    }

    /** Returns where the folded code points end if they occur at {@code at}, and otherwise -1. */
    private static int endOfMatch(byte[] bytes, int at, int to, int[] folded) {
        for (int expected : folded) {
            if (at == to || CaseFolding.foldedAt(bytes, at) != expected) {
                return -1;
            }
            at += CaseFolding.lengthOf(bytes[at]);
        }
        return at;
    }
}
