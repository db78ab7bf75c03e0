package io.colql.internal.search;

import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The live rows that match a search, found through the indexes of its columns. Thread-safe. */
final class Hits {
    /** A run of a layer's words that one typed word fits at one cost. */
    private record Fit(long cost, Layer layer, int first, int end) {
        int entries() {
            return layer.lists().entries(first, end);
        }

        void addRows(@Nullable RowSet within, RowSet out) {
            layer.lists().addRows(first, end, within, layer.hidden(), out);
        }
    }

    private final int rowLimit;
    private final List<ColumnWords> columns;

    /** For each typed word where it fits; the word with the fewest entries first. */
    private final List<List<Fit>> needs = new ArrayList<>();

    private final RowSet rows;
    private final int size;
    private volatile int @Nullable [] ids;

    Hits(TypedText typed, List<ColumnWords> columns, Store store) {
        this.rowLimit = store.rowLimit();
        this.columns = columns;
        for (List<TypedWord> spellings : typed.needs()) {
            List<Fit> fits = new ArrayList<>();
            for (TypedWord word : spellings) {
                for (Layer layer : columns.get(word.column).layers()) {
                    word.findIn(
                            layer.lists().words(), (cost, first, end) -> fits.add(new Fit(cost, layer, first, end)));
                }
            }
            needs.add(fits);
        }
        needs.sort(Comparator.comparingLong(
                fits -> fits.stream().mapToLong(Fit::entries).sum()));
        RowSet found = rowsOf(needs.get(0), null);
        for (List<Fit> fits : needs.subList(1, needs.size())) {
            found = found.size() == 0 ? found : rowsOf(fits, found);
        }
        found.removeDeleted(store);
        this.rows = found;
        this.size = found.size();
    }

    private RowSet rowsOf(List<Fit> fits, @Nullable RowSet within) {
        RowSet found = new RowSet(rowLimit);
        fits.forEach(fit -> fit.addRows(within, found));
        return found;
    }

    RowSet rows() {
        return rows;
    }

    int size() {
        return size;
    }

    /** Returns its rows, ascending, in an array that must not be changed. */
    int[] ids() {
        int[] listed = ids;
        if (listed == null) {
            listed = rows.toArray(size);
            ids = listed;
        }
        return listed;
    }

    /** Works out the rank of each of its rows. */
    HitRanks rank() {
        HitRanks ranks = new HitRanks(rows, ids(), rowLimit);
        long shared = 0;
        for (int need = 0; size > 0 && need < needs.size(); need++) {
            NavigableMap<Long, List<Fit>> byCost = needs.get(need).stream()
                    .collect(Collectors.groupingBy(Fit::cost, TreeMap::new, Collectors.toList()));
            // Each row has the word at some cost, so the rows of the highest need not be read: they are all the rest.
            long highest = byCost.lastKey();
            shared += highest;
            RowSet unpriced = new RowSet(rowLimit);
            unpriced.addAll(rows, null, null);
            byCost.headMap(highest).forEach((cost, fits) -> {
                RowSet priced = rowsOf(fits, unpriced);
                ranks.add(priced, cost - highest);
                unpriced.removeAll(priced);
            });
        }
        ranks.finish(shared, columns);
        return ranks;
    }
}
