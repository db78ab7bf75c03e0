package io.colql.internal.filter;

import java.util.BitSet;
import java.util.List;

/** A {@link Criterion} resolved for one store, and so ready to evaluate. */
public sealed interface Filter permits OperandFilter, Junction {
    /** Returns whether the page's bounds leave room for a match. */
    boolean mayMatch(int page);

    /** Clears the bits of the page's rows that do not match. */
    void narrow(int page, long[] mask);

    /** Tests one row: the plain twin of {@link #narrow}. */
    boolean test(int row);

    /** Moves those of the first {@code count} rows that match to the front, in order, and returns their number. */
    default int keep(int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += test(rows[i]) ? 1 : 0;
        }
        return kept;
    }

    /** Returns the relative cost of {@link #narrow}, in a store of so many row ids. */
    long cost(int rowLimit);

    void addColumns(BitSet columns);

    /** Describes the filter without its values. */
    String describe();

    /** Returns the filters that must all hold for this one to. */
    default List<Filter> conjuncts() {
        return List.of(this);
    }
}
