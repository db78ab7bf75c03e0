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
     * Takes in a twin's groups {@code from[i]} as groups {@code to[i]} here. One that depends on order leaves them empty
     * there, so it may be given any of them, and some twice. Any other is given all of them, in order, once.
     */
    void absorb(Accumulator twin, int[] from, int[] to, int count);

    /** Writes a measure's result for each of some groups. */
    void finish(Measure measure, Found groups, Figure out);

    /**
     * The groups that have rows.
     *
     * @param numbers each one's place in the accumulators
     * @param rowCounts by that place
     * @param threads how many may work on the results
     */
    record Found(int[] numbers, int[] rowCounts, int threads) {
        int size() {
            return numbers.length;
        }
    }
}
