package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;

/** The test that a value passes if it fails another. */
record NegatedTest(BytesPredicate opposite) implements BytesPredicate {
    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return !opposite.test(bytes, from, to);
    }
}
