package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import java.util.List;

/**
 * An {@code and} or an {@code or} of tests of one value.
 *
 * @param all whether it is an {@code and}
 */
record JoinedTests(boolean all, List<BytesPredicate> tests) implements BytesPredicate {
    @Override
    public boolean test(byte[] bytes, int from, int to) {
        for (int i = 0; i < tests.size(); i++) {
            if (tests.get(i).test(bytes, from, to) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public boolean mayMatch(byte[] bytes, int shared, long leastHead, long greatestHead) {
        for (int i = 0; i < tests.size(); i++) {
            if (tests.get(i).mayMatch(bytes, shared, leastHead, greatestHead) != all) {
                return !all;
            }
        }
        return all;
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        long every = -1L >>> -count;
        long unsettled = every;
        for (int i = 0; i < tests.size() && unsettled != 0; i++) {
            BytesPredicate test = tests.get(i);
            long passed = Long.bitCount(unsettled) > count / 2
                    ? test.testAdjacent(bytes, from, ends, first, count, shared)
                    : test.testAmong(unsettled, bytes, from, ends, first);
            unsettled &= all ? passed : ~passed;
        }
        return all ? unsettled : every & ~unsettled;
    }
}
