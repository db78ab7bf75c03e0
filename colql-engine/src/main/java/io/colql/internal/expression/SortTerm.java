package io.colql.internal.expression;

import io.colql.internal.sort.Direction;
import org.jspecify.annotations.Nullable;

/** One key of an order: an operand, or an aggregate if there is one. */
public record SortTerm(@Nullable Term term, @Nullable AggregateTerm aggregate, Direction direction) {
    public SortTerm withNullsFirst() {
        return new SortTerm(term, aggregate, new Direction(direction.descending(), true));
    }

    @Override
    public String toString() {
        return (term == null ? aggregate : term.name()) + " " + direction;
    }
}
