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

    /** Does the same and also counts each group's rows, if it can in the same pass. Otherwise it returns false. */
    default boolean addAndCount(Batch batch, int[] groups, long[] counts) {
        return false;
    }

    /** Returns whether it can take in a batch, if it is a {@linkplain Batch#densePage dense page}, by {@link ByteKeys}. */
    default boolean takesByteKeys(Batch batch) {
        return false;
    }

    /** Does so with one of their passes; or returns false, having taken in nothing, if a key is new. */
    default boolean add(Batch batch, ByteKeys keys) {
        throw new UnsupportedOperationException();
    }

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
