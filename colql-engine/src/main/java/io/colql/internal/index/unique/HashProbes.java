package io.colql.internal.index.unique;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexKey;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up, in a unique index, each combination of the values that a query lists for the key's parts.
 *
 * @param filters one for each part
 */
record HashProbes(HashIndex index, Store store, List<CellFilter> filters, long matches) implements Access {
    /** Returns null unless the conjuncts list values for every part. */
    static @Nullable HashProbes of(HashIndex index, List<Filter> conjuncts, Store store) {
        if (CellFilter.on(index.key().column(0), conjuncts) == null) {
            return null;
        }
        List<CellFilter> filters = new ArrayList<>(index.key().width());
        long combinations = 1;
        for (IndexKey.Part part : index.key().parts()) {
            CellFilter filter = CellFilter.on(part.column(), conjuncts);
            if (filter == null || filter.kind() != ComparisonKind.EQUALITY || filter.matchesNull()) {
                return null;
            }
            filters.add(filter);
            combinations = Math.min(combinations * filter.cells().size(), Integer.MAX_VALUE);
        }
        return new HashProbes(index, store, filters, combinations);
    }

    @Override
    public List<Index> indexes() {
        return List.of(index);
    }

    @Override
    public void addCandidates(IntArrayList out) {
        if (matches > 0) {
            probe(new long[filters.size()], 0, out);
        }
    }

    private void probe(long[] tuple, int part, IntArrayList out) {
        if (part == tuple.length) {
            int row = index.find(store, tuple);
            if (row >= 0) {
                out.add(row);
            }
            return;
        }
        CellSet cells = filters.get(part).cells();
        for (int range = 0; range < cells.ranges(); range++) {
            for (long step = 0; step <= cells.last(range) - cells.first(range); step++) {
                tuple[part] = cells.first(range) + step;
                probe(tuple, part + 1, out);
            }
        }
    }

    @Override
    public boolean isExactFor(Filter filter) {
        return filter.conjuncts().size() == filters.size() && filter.conjuncts().containsAll(filters);
    }
}
