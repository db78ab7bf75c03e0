package io.colql.internal.index.ordered;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Cover;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.filter.TextInterval;
import io.colql.internal.language.Alphabet;
import io.colql.internal.sort.Alphabetical;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.CaseFolding;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on a part that is ordered by its bytes, by its text in any case, or by a language's sort keys.
 *
 * @param intervals in order, and without overlaps
 */
record TextBounds(
        OperandFilter filter,
        List<TextInterval> intervals,
        ComparisonKind kind,
        boolean isExact,
        boolean matchesNull,
        @Nullable Alphabet alphabet)
        implements Bounds {
    static @Nullable TextBounds of(Collation collation, @Nullable CellFilter codes, @Nullable TextFilter text) {
        boolean folded = collation == Collation.FOLDED;
        Alphabet alphabet = collation instanceof Alphabetical language ? language.alphabet() : null;
        if (codes != null && codes.kind() == ComparisonKind.EQUALITY) {
            return new TextBounds(
                    codes,
                    merged(valuesOf(codes, folded, alphabet)),
                    ComparisonKind.EQUALITY,
                    !collation.hasTies(),
                    codes.matchesNull(),
                    alphabet);
        }
        Cover<TextInterval> cover =
                text == null ? null : alphabet == null ? text.intervals(folded) : text.sortKeys(alphabet);
        if (text == null || cover == null) {
            return null;
        }
        List<TextInterval> intervals = merged(cover.parts());
        ComparisonKind kind =
                intervals.stream().allMatch(TextInterval::isOneValue) ? ComparisonKind.EQUALITY : ComparisonKind.RANGE;
        return new TextBounds(text, intervals, kind, cover.isExact(), text.matchesNull(), alphabet);
    }

    private static List<TextInterval> valuesOf(CellFilter codes, boolean folded, @Nullable Alphabet alphabet) {
        ValuePool pool = codes.source().pool();
        List<TextInterval> values = new ArrayList<>();
        for (int range = 0; range < codes.cells().ranges(); range++) {
            for (int code = (int) codes.cells().first(range);
                    code <= codes.cells().last(range);
                    code++) {
                byte[] value = alphabet != null
                        ? alphabet.sortKey(pool.text(code))
                        : folded ? CaseFolding.fold(pool.text(code)) : pool.value(code);
                values.add(TextInterval.of(value, folded));
            }
        }
        return values;
    }

    /** Puts intervals in order, and joins those that overlap. Empty ones go, as their ends would not be in order. */
    private static List<TextInterval> merged(List<TextInterval> intervals) {
        if (intervals.size() == 1) {
            return intervals;
        }
        List<TextInterval> sorted = new ArrayList<>(intervals);
        sorted.removeIf(TextInterval::isEmpty);
        sorted.sort(Comparator.comparing(TextInterval::low, Arrays::compareUnsigned));
        List<TextInterval> merged = new ArrayList<>();
        for (TextInterval next : sorted) {
            TextInterval last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last == null || (last.high() != null && Arrays.compareUnsigned(last.high(), next.low()) <= 0)) {
                merged.add(next);
            } else if (last.high() != null
                    && (next.high() == null || Arrays.compareUnsigned(last.high(), next.high()) < 0)) {
                merged.set(merged.size() - 1, new TextInterval(last.low(), next.high(), last.folded()));
            }
        }
        return merged;
    }

    @Override
    public long count(boolean eachValue) {
        return intervals.size();
    }

    @Override
    public CellSet leads() {
        return CellSet.union(intervals.stream()
                .map(interval -> CellSet.range(leadOf(interval.low()), leadOf(interval.high())))
                .toList());
    }

    private static long leadOf(byte @Nullable [] bound) {
        return bound == null ? Long.MAX_VALUE : Collation.digitOf(bound, 0, bound.length, 0);
    }

    @Override
    public void addPositions(Build build, int part, int from, int to, boolean eachValue, IntArrayList out) {
        for (TextInterval interval : intervals) {
            out.addElements(out.size(), positionsOf(build, part, from, to, interval, interval));
        }
    }

    @Override
    public int[] spanIn(Build build, int part, int from, int to) {
        return intervals.isEmpty()
                ? new int[] {from, from}
                : positionsOf(build, part, from, to, intervals.get(0), intervals.get(intervals.size() - 1));
    }

    private int[] positionsOf(Build build, int part, int from, int to, TextInterval first, TextInterval last) {
        int start = firstPassing(build, part, from, to, leadOf(first.low()), first::isAtOrAboveLow);
        int end = last.high() == null
                ? to
                : firstPassing(build, part, start, to, leadOf(last.high()), last::isAtOrAboveHigh);
        return new int[] {start, end};
    }

    /** Finds the first entry at or above a bound. In the first part, the fences around its lead spare most comparisons. */
    private int firstPassing(Build build, int part, int from, int to, long lead, BytesPredicate test) {
        if (part == 0) {
            from = Math.max(from, build.fenceBelow(lead) * Build.FENCE_STEP);
            to = lead == Long.MAX_VALUE ? to : Math.min(to, (build.fenceBelow(lead + 1) + 1) * Build.FENCE_STEP);
        }
        ColumnData column = build.keys().column(part);
        return build.firstWhere(from, to, row -> passes(column.pool(), (int) column.cell(row), test));
    }

    private boolean passes(ValuePool pool, int code, BytesPredicate test) {
        if (alphabet == null) {
            return pool.test(code, test);
        }
        byte[] sortKey = alphabet.sortKey(pool.text(code));
        return test.test(sortKey, 0, sortKey.length);
    }
}
