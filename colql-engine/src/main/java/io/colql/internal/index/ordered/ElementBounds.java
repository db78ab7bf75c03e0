package io.colql.internal.index.ordered;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Cover;
import io.colql.internal.filter.ElementTest;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.storage.CellSet;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bounds on a collection, whose build lists its rows under each element. A row is a candidate for any of the tests. */
record ElementBounds(OperandFilter filter, List<ElementTest> tests, boolean coversExactly, boolean matchesNull)
        implements Bounds {
    static @Nullable ElementBounds of(@Nullable CellFilter codes, @Nullable TextFilter text) {
        Cover<ElementTest> cover = text == null ? null : text.elements();
        if (text != null && cover != null) {
            return new ElementBounds(text, cover.parts(), cover.isExact(), text.matchesNull());
        }
        return codes != null && codes.cells().ranges() == 0
                ? new ElementBounds(codes, List.of(), true, codes.matchesNull())
                : null;
    }

    @Override
    public ComparisonKind kind() {
        return ComparisonKind.EQUALITY;
    }

    /** Of several elements that must all be there, only the rarest is looked up. */
    @Override
    public boolean isExact() {
        return coversExactly && tests.stream().noneMatch(test -> test.need() == ElementTest.Need.ALL);
    }

    @Override
    public boolean isDisjoint() {
        return count(true) <= 1;
    }

    @Override
    public long count(boolean eachValue) {
        return tests.stream()
                .mapToLong(test -> Math.max(1, test.elements().size()))
                .sum();
    }

    /** A collection's lead is its code, which tells nothing of its elements. */
    @Override
    public CellSet leads() {
        return tests.isEmpty() ? CellSet.NONE : CellSet.ALL;
    }

    @Override
    public void addPositions(Build build, int part, int from, int to, boolean eachValue, IntArrayList out) {
        Postings postings = Objects.requireNonNull(build.postings());
        for (ElementTest test : tests) {
            Stream<int[]> lists = test.elements().stream().map(postings::positionsOf);
            Stream<int[]> read = switch (test.need()) {
                case ANY -> lists;
                case ALL -> lists.min(Comparator.comparingInt(list -> list[1] - list[0])).stream();
                case EMPTY -> Stream.of(postings.positionsOfEmpty());
            };
            read.forEach(list -> out.addElements(out.size(), list));
        }
    }

    @Override
    public int[] spanIn(Build build, int part, int from, int to) {
        return new int[] {from, to};
    }
}
