package io.colql.internal.index.ordered;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Bounds on a part that is ordered by its cells. */
record CellBounds(CellFilter filter) implements Bounds {
    @Override
    public ComparisonKind kind() {
        return filter.kind();
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public boolean matchesNull() {
        return filter.matchesNull();
    }

    @Override
    public long count(boolean eachValue) {
        return eachValue ? filter.cells().size() : filter.cells().ranges();
    }

    @Override
    public CellSet leads() {
        return filter.cells();
    }

    @Override
    public void addPositions(Build build, int part, int from, int to, boolean eachValue, IntArrayList out) {
        CellSet cells = filter.cells();
        if (part == 0
                && !eachValue
                && build.starts() == null
                && cells.ranges() > 1
                && kind() == ComparisonKind.EQUALITY) {
            build.addPositionsOf(cells, out);
            return;
        }
        for (int range = 0; range < cells.ranges(); range++) {
            long first = cells.first(range);
            for (; eachValue && first < cells.last(range); first++) {
                out.addElements(out.size(), positionsOf(build, part, from, to, first, first));
            }
            out.addElements(out.size(), positionsOf(build, part, from, to, first, cells.last(range)));
        }
    }

    @Override
    public int[] spanIn(Build build, int part, int from, int to) {
        CellSet cells = filter.cells();
        return cells.ranges() == 0
                ? new int[] {from, from}
                : positionsOf(build, part, from, to, cells.first(0), cells.last(cells.ranges() - 1));
    }

    private static int[] positionsOf(Build build, int part, int from, int to, long first, long last) {
        if (part == 0) {
            return build.positionsOf(first, last);
        }
        ColumnData column = build.keys().column(part);
        int start = build.firstWhere(from, to, row -> column.key(row) >= first);
        return new int[] {start, build.firstWhere(start, to, row -> column.key(row) > last)};
    }
}
