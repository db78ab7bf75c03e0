package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;

/** The test that a value passes if it fails another. */
record NegatedTest(BytesPredicate opposite) implements BytesPredicate {
    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return !opposite.test(bytes, from, to);
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        return count == 0 ? 0 : ~opposite.testAdjacent(bytes, from, ends, first, count, shared) & -1L >>> -count;
    }
}
