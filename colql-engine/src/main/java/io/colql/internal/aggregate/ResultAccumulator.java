package io.colql.internal.aggregate;

/** An accumulator that gives the results of aggregates. */
interface ResultAccumulator extends Accumulator {
    /** Writes an aggregate's result for each of some groups. */
    void finish(AggregateOperand aggregate, Found groups, AggregateCells out);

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
