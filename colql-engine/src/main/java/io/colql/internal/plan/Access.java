package io.colql.internal.plan;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Build;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/** A way to get candidates for a filter from indexes: every live row that matches, and perhaps some that do not. */
sealed interface Access {
    /** Returns how many entries of the indexes match. */
    long matches();

    /** Returns how many rows it passes over, patches included. */
    default long rowsRead(Store store) {
        return matches();
    }

    void addCandidates(Store store, IntArrayList out);

    void addIndexes(List<Index> out);

    /** Returns whether the candidates are exactly the live rows that match a filter. */
    default boolean isExactFor(Filter filter, Store store) {
        return false;
    }

    /** Looks each value up in a unique index. */
    record Keys(HashIndex index, CellFilter filter, long matches) implements Access {
        static Keys of(HashIndex index, CellFilter filter) {
            long keys = 0;
            for (int range = 0; range < filter.cells().ranges(); range++) {
                keys += filter.cells().last(range) - filter.cells().first(range) + 1;
            }
            return new Keys(index, filter, keys);
        }

        @Override
        public void addCandidates(Store store, IntArrayList out) {
            CellSet cells = filter.cells();
            for (int range = 0; range < cells.ranges(); range++) {
                for (long step = 0; step <= cells.last(range) - cells.first(range); step++) {
                    int row = index.find(store, cells.first(range) + step);
                    if (row >= 0) {
                        out.add(row);
                    }
                }
            }
        }

        @Override
        public void addIndexes(List<Index> out) {
            out.add(index);
        }

        @Override
        public boolean isExactFor(Filter other, Store store) {
            return filter.equals(other);
        }
    }

    /**
     * Reads stretches of a build, and patches them with the logged and appended rows.
     *
     * @param stretches the start and end of each
     */
    record Stretches(OrderedIndex index, CellFilter filter, int[] stretches, long matches) implements Access {
        static Stretches of(OrderedIndex index, CellFilter filter) {
            Build build = index.requireBuild();
            CellSet cells = filter.cells();
            int[] stretches = new int[2 * cells.ranges() + (filter.matchesNull() ? 2 : 0)];
            for (int range = 0; range < cells.ranges(); range++) {
                System.arraycopy(build.stretchOf(cells.first(range), cells.last(range)), 0, stretches, 2 * range, 2);
            }
            if (filter.matchesNull()) {
                stretches[stretches.length - 2] = build.valued();
                stretches[stretches.length - 1] = build.rows().length;
            }
            long matches = 0;
            for (int i = 0; i < stretches.length; i += 2) {
                matches += stretches[i + 1] - stretches[i];
            }
            return new Stretches(index, filter, stretches, matches);
        }

        @Override
        public long rowsRead(Store store) {
            return matches + index.patchSize(store);
        }

        @Override
        public void addCandidates(Store store, IntArrayList out) {
            Build build = index.requireBuild();
            for (int i = 0; i < stretches.length; i += 2) {
                out.addElements(out.size(), build.rows(), stretches[i], stretches[i + 1] - stretches[i]);
            }
            if (index.patchSize(store) > 0) {
                index.log().addMatches(filter.cells(), filter.matchesNull(), out);
                new Scan(store, filter).addMatchesFrom(build.rowLimit(), out);
            }
        }

        @Override
        public void addIndexes(List<Index> out) {
            out.add(index);
        }

        @Override
        public boolean isExactFor(Filter other, Store store) {
            return filter.equals(other) && index.patchSize(store) == 0 && index.deadEntries(store) == 0;
        }
    }

    /** Unites the candidates for each side of an {@code or}. */
    record Union(List<Access> parts) implements Access {
        @Override
        public long matches() {
            return parts.stream().mapToLong(Access::matches).sum();
        }

        @Override
        public long rowsRead(Store store) {
            return parts.stream().mapToLong(part -> part.rowsRead(store)).sum();
        }

        @Override
        public void addCandidates(Store store, IntArrayList out) {
            parts.forEach(part -> part.addCandidates(store, out));
        }

        @Override
        public void addIndexes(List<Index> out) {
            parts.forEach(part -> part.addIndexes(out));
        }
    }

    /** Stands for an index without a build, only to find out whether a query would have wanted it. */
    record Unbuilt(OrderedIndex index) implements Access {
        @Override
        public long matches() {
            return 0;
        }

        @Override
        public void addCandidates(Store store, IntArrayList out) {
            throw new IllegalStateException(index.handle().name() + " has no build");
        }

        @Override
        public void addIndexes(List<Index> out) {
            out.add(index);
        }
    }
}
