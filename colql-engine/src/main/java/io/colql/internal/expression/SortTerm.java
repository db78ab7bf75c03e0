package io.colql.internal.expression;

import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.Direction;
import io.colql.internal.util.Arguments;
import org.jspecify.annotations.Nullable;

/** One key of an order: an operand, or an aggregate if there is one. */
public record SortTerm(
        @Nullable Term term, @Nullable AggregateTerm aggregate, Direction direction, boolean ignoresCase) {
    public SortTerm(@Nullable Term term, @Nullable AggregateTerm aggregate, Direction direction) {
        this(term, aggregate, direction, false);
    }

    public SortTerm withNullsFirst() {
        return new SortTerm(term, aggregate, new Direction(direction.descending(), true), ignoresCase);
    }

    public SortTerm ignoringCase() {
        Arguments.check(term != null, "ignoreCase is for a column of text, and not for an aggregate");
        return new SortTerm(term, aggregate, direction, true);
    }

    /** Returns the key for the term's operand. */
    public SortKey on(Operand operand) {
        SortKey key = SortKey.of(operand, direction);
        return ignoresCase ? key.ignoringCase() : key;
    }

    @Override
    public String toString() {
        return (term == null ? aggregate : term.name()) + " " + direction + (ignoresCase ? " ignoring case" : "");
    }
}
