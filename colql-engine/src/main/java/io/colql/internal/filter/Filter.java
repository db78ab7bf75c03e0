package io.colql.internal.filter;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import java.util.BitSet;
import java.util.List;

/** A {@link Criterion} resolved for one store, and so ready to evaluate. */
public sealed interface Filter permits CellFilter, TextFilter, Junction {
    /** Returns whether the page's bounds leave room for a match. */
    boolean mayMatch(Store store, int page);

    /** Clears the bits of the page's rows that do not match. */
    void narrow(Store store, int page, long[] mask);

    /** Tests one row: the plain twin of {@link #narrow}. */
    boolean test(Store store, int row);

    /** Moves those of the first {@code count} rows that match to the front, in order, and returns their number. */
    default int keep(Store store, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += test(store, rows[i]) ? 1 : 0;
        }
        return kept;
    }

    /** Returns the relative cost of {@link #narrow}. */
    long cost(Store store);

    void addColumns(BitSet columns);

    /** Describes the filter without its values. */
    String describe(Shape<?> shape);

    /** Returns the filters that must all hold for this one to. */
    default List<Filter> conjuncts() {
        return List.of(this);
    }
}
