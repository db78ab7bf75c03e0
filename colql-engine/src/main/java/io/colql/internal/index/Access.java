package io.colql.internal.index;

import io.colql.internal.filter.Filter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way to get a query's candidates from indexes: every live row that matches, and perhaps some that do not. */
public interface Access {
    /** Returns the indexes that it reads. */
    List<Index> indexes();

    /** Returns false if an index cannot be read until it is rebuilt. It then has no matches to ask for. */
    default boolean isReady() {
        return true;
    }

    /** Returns how many searches it takes to tell the {@link #matches}. It makes none. */
    default long searches() {
        return 0;
    }

    /** Returns how many entries of the indexes match, or at most match. */
    long matches();

    /** Returns how many rows it passes over beside those, to make up for writes that the indexes do not cover. */
    default long patchRows() {
        return 0;
    }

    /** Adds the candidates, in any order, and perhaps some of them twice. */
    void addCandidates(IntArrayList out);

    /** Returns whether the candidates are exactly the live rows that match a filter. */
    default boolean isExactFor(Filter filter) {
        return false;
    }

    /** Returns whether there are exactly as many different candidates as {@link #matches}. */
    default boolean isCounted() {
        return false;
    }

    /** Returns the lowest few of exact candidates, ascending, if it has them in that order; and otherwise null. */
    default int @Nullable [] firstRows(long count) {
        return null;
    }
}
