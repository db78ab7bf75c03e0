package io.colql.internal.filter;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Finds the rows whose overflow matters to a query: those that a filter may keep or drop depending on a value that does
 * not fit, and those that it keeps and that must be ordered by such a value. The answer depends on the rows alone, and
 * not on which of them a plan would read.
 */
public final class Overflows {
    private final Filter filter;
    private final List<CellSource> tested = new ArrayList<>(0);
    private final List<CellSource> needed = new ArrayList<>(0);

    public Overflows(Filter filter) {
        this.filter = filter;
        addSources(filter, tested);
    }

    private static void addSources(Filter filter, List<CellSource> out) {
        if (filter instanceof Junction junction) {
            for (int i = 0; i < junction.parts().size(); i++) {
                addSources(junction.parts().get(i), out);
            }
        } else if (((OperandFilter) filter).source().canOverflow()) {
            out.add(((OperandFilter) filter).source());
        }
    }

    /** Notes a source that each matching row needs a value of. */
    public void require(CellSource source) {
        if (source.canOverflow()) {
            needed.add(source);
        }
    }

    public boolean arePossible() {
        return !tested.isEmpty() || !needed.isEmpty();
    }

    public boolean arePossibleIn(int page) {
        return sources().anyMatch(source -> source.extent(page).mayOverflow());
    }

    public boolean arePossibleIn(Frame frame) {
        return sources().anyMatch(source -> frame.read(source).mayOverflow());
    }

    private Stream<CellSource> sources() {
        return Stream.concat(tested.stream(), needed.stream());
    }

    /** Returns whether a row has an overflow that matters. */
    public boolean matterIn(int row) {
        return holds(filter, row, true)
                && (!holds(filter, row, false) || needed.stream().anyMatch(source -> source.overflows(row)));
    }

    /** Tests a row, with an answer assumed for each comparison of a value that overflows. */
    private static boolean holds(Filter filter, int row, boolean assumed) {
        if (filter instanceof Junction junction) {
            for (Filter part : junction.parts()) {
                if (holds(part, row, assumed) != junction.all()) {
                    return !junction.all();
                }
            }
            return junction.all();
        }
        return ((OperandFilter) filter).source().overflows(row) ? assumed : filter.test(row);
    }

    /**
     * Fails with {@code OVERFLOW} if one matters in a live row.
     *
     * @param isWanted a last test of such a row
     */
    public void check(Store store, IntPredicate isWanted) {
        Filter safe = safeTests();
        Frame frame = new Frame();
        for (int page = 0; page < store.pageCount(); page++) {
            if (safe.mayMatch(page) && arePossibleIn(page)) {
                store.liveRows(page, frame.mask());
                safe.narrow(page, frame.mask());
                if (frame.selectPage(page)) {
                    check(frame, isWanted);
                }
            }
        }
    }

    /** Checks only some rows, among which are all that may match. */
    public void check(Store store, int[] rows, IntPredicate isWanted) {
        int[] live = Arrays.stream(rows).filter(store::isLive).toArray();
        int count = live.length;
        for (Filter test : safeTests().conjuncts()) {
            count = test.keep(live, count);
        }
        Frame frame = new Frame();
        for (int from = 0; from < count; from += Layout.PAGE_ROWS) {
            frame.selectRows(live, from, Math.min(count, from + Layout.PAGE_ROWS));
            check(frame, isWanted);
        }
    }

    /** Returns the tests that a row must pass whatever overflows. */
    private Filter safeTests() {
        return new Junction(
                true,
                filter.conjuncts().stream()
                        .filter(part -> !new Overflows(part).arePossible())
                        .toList());
    }

    private void check(Frame frame, IntPredicate isWanted) {
        for (int i = 0, end = arePossibleIn(frame) ? frame.size() : 0; i < end; i++) {
            int row = frame.row(i);
            if (matterIn(row) && isWanted.test(row)) {
                ComputedCells culprit = (ComputedCells) sources()
                        .filter(source -> source.overflows(row))
                        .findFirst()
                        .orElseThrow();
                throw culprit.overflow();
            }
        }
    }
}
