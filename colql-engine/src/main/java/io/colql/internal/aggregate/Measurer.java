package io.colql.internal.aggregate;

/** An accumulator that gives the results of measures. */
interface Measurer extends Accumulator {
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
