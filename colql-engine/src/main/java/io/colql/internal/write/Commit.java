package io.colql.internal.write;

import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What one write did to a table's rows. Its row ids belong to its own two versions, whatever is compacted later.
 *
 * @param number counts the table's commits from 1
 * @param isReset whether all rows were replaced, so that ids before and after have nothing to do with each other
 * @param touched the rows that were updated or deleted, in any order, and perhaps some of them twice
 */
public record Commit(long number, Version before, Version after, boolean isReset, IntList touched) {
    /** Returns, ascending, the rows that only the version after has. */
    public int[] appendedRows() {
        Store store = after.store();
        return IntStream.range(isReset ? 0 : before.store().rowLimit(), store.rowLimit())
                .filter(store::isLive)
                .toArray();
    }

    /** Returns, ascending, the rows of both versions in which a cell was changed, even if it was changed back. */
    public int[] updatedRows() {
        return earlierRows().filter(after.store()::isLive).toArray();
    }

    /**
     * Returns, ascending, the rows that were updated or deleted, to be read in the version before; none after a reset.
     */
    public int[] oldRows() {
        return earlierRows().toArray();
    }

    /** Returns, ascending, the rows that were updated or appended, to be read in the version after. */
    public int[] newRows() {
        return IntStream.concat(Arrays.stream(updatedRows()), Arrays.stream(appendedRows()))
                .toArray();
    }

    private IntStream earlierRows() {
        int[] rows = RowIds.distinct(new IntArrayList(touched), after.store().rowLimit());
        return Arrays.stream(rows)
                .filter(row -> !isReset && row < before.store().rowLimit());
    }
}
