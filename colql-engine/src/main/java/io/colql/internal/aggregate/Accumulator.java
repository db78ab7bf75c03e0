package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import org.jspecify.annotations.Nullable;

/** Folds the values of some operands, for each of a growing number of groups. */
interface Accumulator {
    /** Returns about how many bytes it takes for each group. */
    int groupBytes();

    /** Makes room for this many groups. */
    void grow(int groups);

    /**
     * Takes in a batch.
     *
     * @param groups each row's group, or null if there is only one
     */
    void add(Batch batch, int @Nullable [] groups);

    /** Returns whether it can take in a batch by {@link #addByBin}. */
    default boolean canAddByBin(Batch batch) {
        return false;
    }

    /** Takes in a batch whose rows are sorted into bins, by one of their passes. */
    default void addByBin(Batch batch, PageBins bins) {}

    /** Returns whether its rounding depends on the order of the rows, so that each run must be folded by itself. */
    default boolean dependsOnOrder() {
        return false;
    }

    /**
     * Merges some groups of a <b>twin</b>, which is another accumulator from the same factory. If it depends on order it
     * empties them there, so a group may be listed twice. Otherwise the list must have every group once.
     */
    void absorb(Accumulator twin, int[] groups, int count);
}
