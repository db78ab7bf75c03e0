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
