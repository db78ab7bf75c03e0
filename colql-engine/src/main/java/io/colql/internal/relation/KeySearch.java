package io.colql.internal.relation;

import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the rows that may have one of some keys, through an index on the key's columns or on one of them. */
final class KeySearch {
    private final Index index;
    private final Store store;
    private final List<StoredColumn> columns;

    private KeySearch(Index index, Store store, List<StoredColumn> columns) {
        this.index = index;
        this.store = store;
        this.columns = columns;
    }

    /** Returns the search through the index that has the most of the key's columns, or null if none serves. */
    static @Nullable KeySearch of(Version version, List<Operand> keys) {
        List<StoredColumn> columns = Link.stored(keys);
        if (columns == null) {
            return null;
        }
        KeySearch best = null;
        double bestRank = -1;
        for (Index index : version.indexes()) {
            if (!columns.contains(index.key().column(0))) {
                continue;
            }
            KeySearch search = new KeySearch(index, version.store(), columns);
            Access trial = search.accessTo(part -> CellSet.NONE);
            double rank = trial == null ? -1 : trial.isReady() ? search.rank() : 0;
            if (rank > bestRank) {
                best = search;
                bestRank = rank;
            }
        }
        return best;
    }

    /** A unique index is best, then one that leads with more of the columns, and then one whose values spread wider. */
    private double rank() {
        int leading = (int)
                index.key().columns().stream().takeWhile(columns::contains).count();
        if (index instanceof HashIndex) {
            return Integer.MAX_VALUE;
        }
        if (columns.size() == 1) {
            return 1 + 1.0 / index.key().width();
        }
        Extent values = index.key().column(0).in(store).extent(store);
        return leading + Math.log1p(Math.max(0, (double) values.max() - (double) values.min())) / Long.SIZE;
    }

    Index index() {
        return index;
    }

    /** Returns false if the index must be rebuilt first. */
    boolean isReady() {
        return Objects.requireNonNull(accessTo(part -> CellSet.NONE)).isReady();
    }

    /** Returns how to get the candidates for some keys, which are given part by part. */
    Access accessTo(long[][] keys, int count) {
        return index instanceof HashIndex unique
                ? new Found(unique, findEach(unique, keys, count))
                : Objects.requireNonNull(accessTo(part -> CellSet.of(keys[part].clone(), count)));
    }

    private @Nullable Access accessTo(IntFunction<CellSet> cellsOf) {
        List<Filter> filters = new ArrayList<>();
        for (StoredColumn column : index.key().columns()) {
            int part = columns.indexOf(column);
            if (part < 0) {
                break;
            }
            filters.add(JoinPlanner.among(column, cellsOf.apply(part), "").on(column.in(store)));
        }
        return index.search(filters, store);
    }

    private IntArrayList findEach(HashIndex unique, long[][] keys, int count) {
        long[][] ordered = unique.key().columns().stream()
                .map(column -> keys[columns.indexOf(column)])
                .toArray(long[][]::new);
        long[] rows = new long[count];
        unique.findAll(store, ordered, count, rows);
        return IntArrayList.wrap(Arrays.stream(rows)
                .filter(row -> row >= 0)
                .mapToInt(row -> (int) row)
                .toArray());
    }

    private record Found(Index index, IntArrayList rows) implements Access {
        @Override
        public List<Index> indexes() {
            return List.of(index);
        }

        @Override
        public long matches() {
            return rows.size();
        }

        @Override
        public void addCandidates(IntArrayList out) {
            out.addAll(rows);
        }
    }
}
