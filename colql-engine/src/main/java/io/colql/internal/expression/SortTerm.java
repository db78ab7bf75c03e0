package io.colql.internal.expression;

import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Direction;
import io.colql.internal.util.Arguments;

/** One key of an order. */
public record SortTerm(Term term, Direction direction, boolean ignoresCase) {
    public SortTerm withNullsFirst() {
        return new SortTerm(term, new Direction(direction.descending(), true), ignoresCase);
    }

    public SortTerm ignoringCase() {
        Arguments.check(!AggregateTerm.isIn(term), "ignoreCase is for a column of text, and not for an aggregate");
        return new SortTerm(term, direction, true);
    }

    /** Returns the key for the term's operand. */
    public SortKey on(Operand operand) {
        SortKey key = SortKey.of(operand, direction);
        return ignoresCase ? key.ignoringCase() : key;
    }

    @Override
    public String toString() {
        return term.name() + " " + direction + (ignoresCase ? " ignoring case" : "");
    }
}
