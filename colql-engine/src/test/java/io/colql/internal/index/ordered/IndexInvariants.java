package io.colql.internal.index.ordered;

import static io.colql.internal.storage.StoreInvariants.require;

import io.colql.DirtyReason;
import io.colql.internal.index.Index;
import io.colql.internal.index.RowKeys;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ElementNumbers;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** What must hold between an index and the store of the same version. */
public final class IndexInvariants {
    /** Searching the log for one row's key passes over all of it, so a long log is only sampled. */
    private static final int MOST_LOG_SEARCHES = 256;

    private IndexInvariants() {}

    public static void check(Index index, Store store, long sequence) {
        String name = index.handle().name();
        if (index instanceof HashIndex unique) {
            checkUnique(unique, store, name);
        } else if (index instanceof OrderedIndex ordered) {
            require(ordered.canPatchFrom(sequence), () -> name + " has a log that starts in the future");
            require(
                    (ordered.build() == null) == (ordered.loss() != DirtyReason.NONE),
                    () -> name + " gives the wrong reason for its build: " + ordered.loss());
            if (ordered.build() != null) {
                if (index.key().isCollection()) {
                    checkPostings(ordered.build(), store, name);
                } else {
                    checkBuild(ordered.build(), store, name);
                }
                checkLog(ordered, store, name);
            }
        }
    }

    private static void checkUnique(HashIndex index, Store store, String name) {
        long[] tuple = new long[index.key().width()];
        for (int row = 0; row < store.rowLimit(); row++) {
            if (index.key().read(store, row, tuple)) {
                int found = index.find(store, tuple);
                require(
                        store.isLive(row)
                                ? found == row
                                : found < 0 || index.key().isHeldBy(store, found, tuple),
                        () -> name + " finds row " + found + " for the key " + Arrays.toString(tuple));
            }
        }
    }

    private static void checkBuild(Build build, Store store, String name) {
        int[] rows = build.rows();
        require(rows.length == build.rowLimit() - build.deletedRows(), () -> name + " has the wrong length");
        require(build.rowLimit() <= store.rowLimit(), () -> name + " was built from rows that do not exist");
        BitSet built = new BitSet();
        for (int position = 0; position < rows.length; position++) {
            int row = rows[position];
            require(row >= 0 && row < build.rowLimit() && !built.get(row), () -> name + " has a stray row " + row);
            built.set(row);
            require(
                    build.keys().isNull(row) == (position >= build.nonNull()),
                    () -> name + " has row " + row + " on the wrong side of its nulls");
            require(
                    position == 0 || position == build.nonNull() || follows(build, position),
                    () -> name + " has row " + row + " out of order");
        }
        for (int row = built.nextClearBit(0); row < build.rowLimit(); row = built.nextClearBit(row + 1)) {
            require(!store.isLive(row), () -> name + " lacks a live row");
        }
        long[] fences = new long[Layout.unitsFor(build.nonNull(), Build.FENCE_STEP)];
        Arrays.setAll(fences, fence -> build.leadAt(fence * Build.FENCE_STEP));
        require(Arrays.equals(fences, build.fences()), () -> name + " has fences that are not its keys");
        for (int position = 0; build.starts() != null && position < build.nonNull(); position++) {
            long key = build.leadAt(position);
            boolean first = position == 0 || build.leadAt(position - 1) < key;
            require(!first || build.firstAtLeast(key) == position, () -> name + " has the wrong start for " + key);
        }
    }

    private static void checkPostings(Build build, Store store, String name) {
        ColumnData column = build.keys().column(0);
        ElementNumbers numbers = new ElementNumbers();
        for (int row = 0; row < build.rowLimit(); row++) {
            if (store.isLive(row)) {
                int size = column.isNull(row) ? -1 : numbers.of(column.pool(), column.cell(row));
                for (int i = 0; i < Math.max(1, size); i++) {
                    int[] list = size < 0
                            ? new int[] {build.nonNull(), build.rows().length}
                            : size == 0
                                    ? build.postings().positionsOfEmpty()
                                    : build.postings().positionsOf(numbers.element(numbers.found()[i]));
                    require(
                            Arrays.binarySearch(build.rows(), list[0], list[1], row) >= 0,
                            () -> name + " lacks a live row");
                }
            }
        }
    }

    private static boolean follows(Build build, int position) {
        return build.keys().order().compare(build.rows()[position - 1], build.rows()[position]) < 0;
    }

    /** Each live row that has moved since the build must be in the log, under the key that it has now. */
    private static void checkLog(OrderedIndex index, Store store, String name) {
        RowKeys then = index.requireBuild().keys();
        RowKeys now = index.key().in(store);
        IntArrayList moved = new IntArrayList();
        for (int row = 0; row < index.requireBuild().rowLimit(); row++) {
            if (store.isLive(row) && hasMoved(index, then, now, row)) {
                moved.add(row);
            }
        }
        require(
                Arrays.equals(moved.toIntArray(), index.movedRows(store)),
                () -> name + " has a log that misses some of the rows " + moved);
        for (int i = 0; i < moved.size(); i += 1 + moved.size() / MOST_LOG_SEARCHES) {
            int row = moved.getInt(i);
            IntArrayList found = new IntArrayList();
            CellSet key = now.isNull(row) ? CellSet.NONE : CellSet.range(now.lead(row), now.lead(row));
            index.log().addMatches(key, now.isNull(row), found);
            require(found.contains(row), () -> name + " has not logged the latest key of row " + row);
        }
    }

    private static boolean hasMoved(Index index, RowKeys then, RowKeys now, int row) {
        return IntStream.range(0, index.key().width()).anyMatch(part -> {
            ColumnData before = then.column(part);
            ColumnData after = now.column(part);
            return before.isNull(row) != after.isNull(row) || (!after.isNull(row) && before.key(row) != after.key(row));
        });
    }
}
