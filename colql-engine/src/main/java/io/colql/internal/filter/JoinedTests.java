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
}
