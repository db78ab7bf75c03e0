package io.colql.internal.filter;

import io.colql.internal.compute.EditedText;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import java.util.List;

/** A test of interned values by their content, which null passes only if asked to. */
record TextCriterion(Operand operand, BytesPredicate matcher, boolean matchesNull, String label) implements Criterion {
    /** Joins tests on one operand, so that however many there are, they share one pass and its answers. */
    static TextCriterion join(boolean all, List<TextCriterion> tests) {
        if (tests.size() == 1) {
            return tests.get(0);
        }
        BytesPredicate joined = new JoinedTests(
                all,
                ElementTest.merge(all, tests.stream().map(test -> test.matcher).toList()));
        boolean nulls = all
                ? tests.stream().allMatch(test -> test.matchesNull)
                : tests.stream().anyMatch(test -> test.matchesNull);
        return new TextCriterion(tests.get(0).operand, joined, nulls, Labels.join(all, tests, test -> test.label));
    }

    @Override
    public Filter resolve(Evaluator evaluator) {
        // Testing the input's values spares a pool of edited ones.
        Operand tested = operand;
        BytesPredicate test = matcher;
        while (tested instanceof EditedText edited && edited.inputs().size() == 1) {
            test = edited.before(test);
            tested = edited.input(0);
        }
        if (tested instanceof EditedText joined && joined.seldomRepeats(evaluator)) {
            return new CellCriterion(
                            joined.outcomeOf(test), CellSet.range(1, 1), matchesNull, ComparisonKind.OTHER, label)
                    .resolve(evaluator);
        }
        return new TextFilter(
                new TextCriterion(operand, test, matchesNull, label),
                evaluator.cellsOf(tested),
                evaluator.store().rowLimit());
    }
}
