package io.colql.internal.report;

import io.colql.QueryListener;

/**
 * A listener that needs only the number and total time of key lookups. Reading the clock twice costs as much as a
 * lookup, so if this is a table's only listener, a sample of them is timed and reported here, not to {@link #onQuery}.
 */
public interface LookupTally extends QueryListener {
    /** Returns whether totals will do. It is asked once. */
    boolean acceptsTotals();

    /** Counts a lookup. Its time is 0 unless it is in the sample, and then scaled up to stand for the others too. */
    void onLookup(long nanos);
}
