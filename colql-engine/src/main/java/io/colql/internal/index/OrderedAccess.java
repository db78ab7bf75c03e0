package io.colql.internal.index;

import io.colql.internal.filter.Keyset;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.sort.RowOrder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A way to read a query's rows from an index in the order asked for. */
public interface OrderedAccess {
    Index index();

    /** Returns false if the index must be rebuilt first. Only {@link #index} may then be asked. */
    boolean isReady();

    /** Returns how many rows it passes over if it is read to its end. */
    long rowsRead();

    /**
     * Returns at least the first {@code needed} of a scan's matches.
     *
     * @param start a position that all the matches are behind, if there is one
     * @param sortInstead gives the same rows by other means, should the index turn out to be the slower way
     */
    RowCursor cursor(Scan scan, RowOrder order, @Nullable Keyset start, long needed, Supplier<int[]> sortInstead);
}
