package io.colql.internal.search;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Objects;

/** A search's way through the indexes of its columns. Its candidates are exactly its matches, however dirty those are. */
record SearchAccess(MatchCells cells, List<Index> indexes, boolean isReady) implements Access {
    @Override
    public long searches() {
        return indexes.size();
    }

    private Hits hits() {
        return Objects.requireNonNull(cells.hits());
    }

    @Override
    public long matches() {
        return hits().size();
    }

    @Override
    public void addCandidates(IntArrayList out) {
        out.addElements(out.size(), hits().ids());
    }

    @Override
    public boolean isExactFor(Filter filter) {
        return filter instanceof CellFilter only && only.source().equals(cells);
    }

    @Override
    public boolean isCounted() {
        return true;
    }
}
