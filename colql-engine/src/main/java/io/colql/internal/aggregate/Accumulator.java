package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import org.jspecify.annotations.Nullable;

/** Folds the values of some operands, for each of a growing number of groups. */
interface Accumulator {
    /** Makes room for this many groups. */
    void grow(int groups);

    /**
     * Takes in a batch.
     *
     * @param groups each row's group, or null if there is only one
     */
    void add(Batch batch, int @Nullable [] groups);

    /** Returns whether its rounding depends on the order of the rows, so that each run must be folded by itself. */
    default boolean dependsOnOrder() {
        return false;
    }

    /**
     * Takes in some of a twin's groups. One that depends on order leaves them empty there, so it may be given any of them,
     * and some twice. Any other is given all of them, once.
     */
    void absorb(Accumulator twin, int[] groups, int count);
}
