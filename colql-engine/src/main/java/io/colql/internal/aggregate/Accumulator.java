package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import org.jspecify.annotations.Nullable;

/** Computes one aggregate for each of a growing number of groups. */
interface Accumulator {
    /** Makes room for this many groups. */
    void grow(int groups);

    /**
     * Takes in a batch.
     *
     * @param groups each row's group, or null if there is only one
     */
    void add(Batch batch, int @Nullable [] groups);

    /** Takes in a twin that saw later rows, whose group {@code g} is {@code mapping[g]} here. */
    void merge(Accumulator later, int[] mapping);

    /** Returns a group's result, as the public API gives it. */
    Object result(int group, long rows);

    /** Returns whether the group had no value to compute a result from. */
    default boolean isEmpty(int group, long rows) {
        return false;
    }

    /** Orders two groups that are not empty by their results. */
    int compare(int left, long leftRows, int right, long rightRows);
}
