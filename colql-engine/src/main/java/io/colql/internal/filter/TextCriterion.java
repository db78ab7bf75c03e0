package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Store;
import java.util.List;

/** A test of interned values by their content. */
record TextCriterion(int column, BytesPredicate matcher, String label) implements Criterion {
    /** Joins tests on one column, so that however many there are, they share one pass and its answers. */
    static TextCriterion join(boolean all, List<TextCriterion> tests) {
        if (tests.size() == 1) {
            return tests.get(0);
        }
        BytesPredicate[] matchers = tests.stream().map(test -> test.matcher).toArray(BytesPredicate[]::new);
        BytesPredicate joined = (bytes, from, to) -> {
            for (BytesPredicate matcher : matchers) {
                if (matcher.test(bytes, from, to) != all) {
                    return !all;
                }
            }
            return all;
        };
        return new TextCriterion(tests.get(0).column, joined, Labels.join(all, tests, test -> test.label));
    }

    @Override
    public Filter resolve(Store store) {
        return new TextFilter(column, matcher, label);
    }
}
