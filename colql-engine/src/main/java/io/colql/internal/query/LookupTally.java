package io.colql.internal.query;

import io.colql.QueryListener;

/**
 * A listener that can do with totals for {@code findBy}, where reading the clock twice would cost as much as the lookup.
 * If it is a table's only listener, it hears of lookups here in place of {@link #onQuery}.
 */
public interface LookupTally extends QueryListener {
    /** Returns whether totals will do. It is asked once. */
    boolean acceptsTotals();

    /** Counts a lookup. Most come with 0, and a random few with as much more than their time as makes up for that. */
    void onLookup(long nanos);
}
