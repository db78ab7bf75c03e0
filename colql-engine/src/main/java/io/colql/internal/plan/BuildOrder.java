package io.colql.internal.plan;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Build;
import io.colql.internal.scan.SortKey;
import io.colql.internal.storage.CellSet;

/** Yields a build's rows in the order of a sort key, within the bounds that a filter sets. Ties always go forwards. */
final class BuildOrder {
    private final Build build;
    private final SortKey key;
    private final int low;
    /** The end of the entries that are not null and not yet begun. */
    private int high;

    private boolean nullsPending;
    private int position;
    private int end;

    BuildOrder(Build build, SortKey key, Filter filter) {
        this.build = build;
        this.key = key;
        CellSet cells = CellSet.ALL;
        boolean nulls = true;
        for (Filter part : filter.conjuncts()) {
            if (part instanceof CellFilter bound && bound.column() == key.column()) {
                cells = bound.cells();
                nulls = bound.matchesNull();
            }
        }
        this.low = cells.ranges() == 0 || cells.first(0) == Long.MIN_VALUE ? 0 : build.firstAtLeast(cells.first(0));
        this.high = cells.ranges() == 0 ? 0 : build.firstAbove(cells.last(cells.ranges() - 1));
        this.nullsPending = nulls;
    }

    /** Returns how many rows there are, before the first is taken. */
    long size() {
        return (long) high - low + (nullsPending ? build.rows().length - build.valued() : 0);
    }

    /** Returns the next row, or -1. */
    int next() {
        while (position == end) {
            if (nullsPending && (key.nullsFirst() || high == low)) {
                nullsPending = false;
                position = build.valued();
                end = build.rows().length;
            } else if (high > low) {
                end = high;
                high = key.descending() ? startOfTies(high - 1) : low;
                position = high;
            } else {
                return -1;
            }
        }
        return build.rows()[position++];
    }

    private int startOfTies(int last) {
        long value = build.keyAt(last);
        return last == low || build.keyAt(last - 1) != value ? last : build.firstAtLeast(value);
    }
}
