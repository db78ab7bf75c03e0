package io.colql.internal.filter;

import io.colql.ErrorCode;
import io.colql.internal.expression.Operator;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Scratch;
import io.colql.internal.type.Codec;
import io.colql.internal.util.CaseFolding;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * SQL's {@code like}, in time linear in the value. The {@code %} signs cut a pattern into pieces. The first piece must
 * begin the value, the last must end it, and each of the others is taken where it first occurs, which never rules out a
 * match. So there is no backtracking.
 */
final class LikePattern implements BytesPredicate {
    /** In a piece, it stands for any code point. */
    private static final int ANY = -1;
    /** A piece with {@code _} between two {@code %} costs a step for each 64 of its characters, so it has a limit. */
    private static final int LONGEST_WILD_PIECE = 4096;

    private final int[] first;
    private final Finder[] between;
    /** Null if the pattern has no {@code %}. */
    private final int @Nullable [] last;

    private interface Finder {
        /** Returns where a piece's first occurrence ends, or -1. */
        int endOfFirst(byte[] bytes, int from, int to);
    }

    private LikePattern(List<int[]> pieces) {
        this.first = pieces.get(0);
        this.last = pieces.size() == 1 ? null : pieces.get(pieces.size() - 1);
        this.between = pieces.subList(1, Math.max(1, pieces.size() - 1)).stream()
                .map(piece ->
                        isLiteral(piece) ? (Finder) new Needle(textOf(piece), false)::endOfFirst : new Wild(piece))
                .toArray(Finder[]::new);
    }

    /** Returns the test of a pattern. Where a plainer test says the same it is that, which an index may serve. */
    static BytesPredicate compile(String pattern, Codec column) {
        List<int[]> pieces = parse(pattern, column);
        String longest = pieces.stream()
                .flatMap(piece -> literalsOf(piece).stream())
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
        boolean openStart = pieces.get(0).length == 0;
        boolean openEnd = pieces.get(pieces.size() - 1).length == 0;
        if (pieces.stream().allMatch(LikePattern::isLiteral)) {
            if (pieces.size() == 1) {
                return new TextRange(TextInterval.of(longest.getBytes(StandardCharsets.UTF_8), false));
            }
            if (pieces.size() == 2 && (openStart || openEnd)) {
                return TextMatchers.matching(openEnd ? Operator.STARTS_WITH : Operator.ENDS_WITH, longest);
            }
            if (pieces.size() == 3 && openStart && openEnd) {
                return TextMatchers.matching(Operator.CONTAINS, longest);
            }
        }
        BytesPredicate whole = new LikePattern(pieces);
        String prefix = literalsOf(pieces.get(0)).get(0);
        if (!prefix.isEmpty()) {
            return new JoinedTests(true, List.of(TextMatchers.matching(Operator.STARTS_WITH, prefix), whole));
        }
        return longest.isEmpty() ? whole : new TextSearch(whole, longest, false, null);
    }

    private static List<int[]> parse(String pattern, Codec column) {
        List<int[]> pieces = new ArrayList<>();
        IntArrayList piece = new IntArrayList();
        for (PrimitiveIterator.OfInt points = pattern.codePoints().iterator(); points.hasNext(); ) {
            int point = points.nextInt();
            if (point == '\\') {
                if (!points.hasNext()) {
                    throw column.failure(
                            ErrorCode.INVALID_ARGUMENT,
                            "a like pattern must not end with a backslash; write two to match one");
                }
                piece.add(points.nextInt());
            } else if (point != '%') {
                piece.add(point == '_' ? ANY : point);
            } else if (pieces.isEmpty() || !piece.isEmpty()) {
                pieces.add(piece.toIntArray());
                piece.clear();
            }
        }
        pieces.add(piece.toIntArray());
        return pieces;
    }

    private static boolean isLiteral(int[] piece) {
        return Arrays.stream(piece).noneMatch(point -> point == ANY);
    }

    /** Returns the texts around a piece's {@code _} signs. */
    private static List<String> literalsOf(int[] piece) {
        List<String> literals = new ArrayList<>();
        for (int from = 0, at = 0; at <= piece.length; at++) {
            if (at == piece.length || piece[at] == ANY) {
                literals.add(new String(piece, from, at - from));
                from = at + 1;
            }
        }
        return literals;
    }

    private static String textOf(int[] piece) {
        return new String(piece, 0, piece.length);
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        int at = endOfMatch(first, bytes, from, to);
        if (last == null || at < 0) {
            return at == to;
        }
        int tail = to;
        for (int points = 0; points < last.length && tail > at; ) {
            points += CaseFolding.continues(bytes[--tail]) ? 0 : 1;
        }
        if (endOfMatch(last, bytes, tail, to) != to) {
            return false;
        }
        for (int i = 0; i < between.length && at >= 0; i++) {
            at = between[i].endOfFirst(bytes, at, tail);
        }
        return at >= 0;
    }

    /** Returns where a piece ends if it occurs at {@code at}, and otherwise -1. */
    private static int endOfMatch(int[] piece, byte[] bytes, int at, int to) {
        for (int expected : piece) {
            if (at == to || (expected != ANY && CaseFolding.pointAt(bytes, at) != expected)) {
                return -1;
            }
            at += CaseFolding.lengthOf(bytes[at]);
        }
        return at;
    }

    /** Finds a piece that has {@code _} by the shift-and method: bit i says that its first i + 1 characters match here. */
    private static final class Wild implements Finder {
        private final int length;
        /** By code point, a bit for each place in the piece that it may take. */
        private final Int2ObjectOpenHashMap<long[]> places = new Int2ObjectOpenHashMap<>();

        Wild(int[] piece) {
            Limits.check(piece.length, LONGEST_WILD_PIECE, "characters, with _ among them, between two %", null);
            this.length = piece.length;
            long[] wild = Masks.withCapacity(length);
            IntStream.range(0, length).filter(i -> piece[i] == ANY).forEach(i -> Masks.set(wild, i));
            for (int i = 0; i < length; i++) {
                Masks.set(places.computeIfAbsent(piece[i], point -> wild.clone()), i);
            }
            places.defaultReturnValue(wild);
        }

        @Override
        public int endOfFirst(byte[] bytes, int from, int to) {
            int words = places.defaultReturnValue().length;
            long[] matched = Scratch.words();
            Arrays.fill(matched, 0, words, 0);
            for (int at = from; at < to; ) {
                long[] allowed = places.get(CaseFolding.pointAt(bytes, at));
                at += CaseFolding.lengthOf(bytes[at]);
                long carry = 1;
                for (int word = 0; word < words; word++) {
                    long before = matched[word];
                    matched[word] = (before << 1 | carry) & allowed[word];
                    carry = before >>> 63;
                }
                if (Masks.get(matched, length - 1)) {
                    return at;
                }
            }
            return -1;
        }
    }
}
